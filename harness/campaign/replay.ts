import { realpathSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { CampaignSource } from "../inventory/read-campaign.ts";
import type { Attempt } from "../records/attempt.ts";
import type { RunListener } from "../records/events.ts";
import { InputError } from "../records/input-error.ts";
import { cellResults, readRun, type Run } from "../store/read-run.ts";
import { defaultRunFolder, LOG_FILE, MANIFEST_FILE } from "../store/run-folder.ts";
import { findResumable, openRun, type NewRun } from "../store/write-run.ts";
import { orchestrate } from "./orchestrate.ts";
import { recordedTestbed } from "./recorded-testbed.ts";
import type { RunResult } from "./run-campaign.ts";

export interface ReplayOptions {
  /** The new run's folder; by default runs/RUN-replay. */
  readonly out?: string | undefined;
  /** Replays only this campaign's cells. */
  readonly campaign?: CampaignSource | undefined;
  /** 1 takes as long as the measurement did. By default nothing waits. */
  readonly speed?: number | undefined;
  readonly onEvent?: RunListener | undefined;
  readonly signal?: AbortSignal | undefined;
}

const attemptKey = ({ cell, startedAt, link }: Attempt): string => `${cell} ${startedAt} ${link}`;

/** A replay always plays from the start, so an earlier one goes, provided that the recording has all that it had. */
function clearEarlierReplay(folder: string, run: NewRun, recording: Run): void {
  const earlier = findResumable(folder, run);
  if (!earlier) return;
  const recorded = new Set(recording.attempts.map(attemptKey));
  const isRecording = realpathSync(folder) === realpathSync(recording.folder);
  if (isRecording || !earlier.attempts.every((attempt) => recorded.has(attemptKey(attempt)))) {
    const holds = isRecording ? "is the recording itself" : "holds attempts that this recording lacks";
    throw new InputError(`${folder} ${holds}. Choose another folder with --out.`);
  }
  for (const file of [LOG_FILE, `${LOG_FILE}.gz`, MANIFEST_FILE]) rmSync(join(folder, file), { force: true });
}

/** Plays a recorded run through the orchestrator into a new run. Needs no hardware, MPI or native module. */
export async function replayRun(nameOrPath: string, options: ReplayOptions = {}): Promise<RunResult> {
  const { speed, signal, onEvent = () => {} } = options;
  if (speed !== undefined && !(speed > 0)) throw new InputError(`speed must be above 0, got ${speed}.`);
  const recording = readRun(nameOrPath);
  const { name, links } = recording.manifest;
  const notice = (message: string): void => onEvent({ type: "notice", message });
  recording.damage.forEach(notice);

  const recorded = cellResults(recording).filter(({ attempts }) => attempts.length > 0);
  const attempts = new Map(recorded.map((result) => [result.cell.id, result.attempts]));
  const { campaign, cells } = options.campaign
    ? (await import("./replay-subset.ts")).chooseSubset(recording, recorded, options.campaign)
    : recording.manifest;
  const suffix = options.campaign ? `${campaign?.name}-replay` : "replay";
  const folder = options.out ?? defaultRunFolder(basename(resolve(recording.folder)), suffix);
  const run: NewRun = { name, origin: "replay", source: name, campaign, cells };
  clearEarlierReplay(folder, run, recording);
  using store = await openRun(folder, run);

  const lacking = cells.filter(({ id }) => !attempts.has(id)).map(({ id }) => id);
  if (lacking.length > 0) {
    const named = `${lacking.slice(0, 10).join(", ")}${lacking.length > 10 ? ", …" : ""}`;
    notice(`The recording has nothing for ${lacking.length} of its ${cells.length} cells: ${named}`);
  }
  // The orchestrator forecasts in the recording's own time.
  const atPace: RunListener = (event) => {
    if (!("progress" in event)) return onEvent(event);
    const secondsLeft = speed ? Math.round(event.progress.secondsLeft / speed) : 0;
    onEvent({ ...event, progress: { ...event.progress, secondsLeft } });
  };
  const { state, progress } = await orchestrate({
    run: { manifest: { ...store.found.manifest, cells: cells.filter(({ id }) => attempts.has(id)) }, attempts: [] },
    openTestbed: async () => recordedTestbed({ links, attempts }, speed),
    listeners: [store.record, atPace],
    signal,
  });
  return { folder, state, progress: { ...progress, total: cells.length } };
}
