import { runPlan, type RunOptions, type RunResult } from "../campaign/run-campaign.ts";
import type { Cell } from "../records/cell.ts";
import type { RunListener } from "../records/events.ts";
import { cellResults } from "../store/read-run.ts";
import { findResumable } from "../store/write-run.ts";
import { learnDurations } from "./duration-history.ts";
import type { Forecast } from "./forecast.ts";
import { MARGIN, roomSeconds } from "./need.ts";

export interface HeldRunOptions extends Pick<RunOptions, "signal" | "shouldPause"> {
  readonly out: string;
  readonly onEvent: RunListener;
  /** Secures the coming seconds, as `keepSlot` does, or says what is in the way. */
  readonly keep: (neededSeconds: number, wantedSeconds: number) => string | undefined;
}

/** The cells that a run in this folder still has to measure. */
export function cellsLeft({ campaign, cells }: Forecast, folder: string): readonly Cell[] {
  const found = findResumable(folder, { name: campaign.name, origin: "measured", campaign, cells: [...cells] });
  return found ? cellResults(found).flatMap(({ cell, valid }) => (valid ? [] : cell)) : cells;
}

/** Runs a plan in the time that it holds, pausing between cells when that ends, and learns from its durations. */
export function runHeld(forecast: Forecast, { keep, onEvent, ...options }: HeldRunOptions): Promise<RunResult> {
  const notice = (message: string): void => onEvent({ type: "notice", message });
  const learn = learnDurations(forecast, notice);
  let [secondsLeft, started] = [0, false];
  return runPlan(forecast, {
    ...options,
    onEvent(event) {
      if ("progress" in event) ({ secondsLeft } = event.progress);
      learn(event);
      onEvent(event);
    },
    shouldPause(next) {
      if (options.shouldPause?.(next)) return true;
      const room = roomSeconds(forecast, next);
      const obstacle = keep(room, MARGIN * secondsLeft + room);
      // Each start measures a cell, or a forecast that is too short would open and close the link for ever.
      if (obstacle && started) notice(`Pausing. ${obstacle}`);
      const pause = obstacle !== undefined && started;
      started = true;
      return pause;
    },
  });
}
