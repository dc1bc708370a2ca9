import { resolve } from "node:path";
import { planCampaign, type Plan } from "../campaign/plan.ts";
import { planFolder, type RunOptions, type RunResult } from "../campaign/run-campaign.ts";
import { stateFolder } from "../inventory/inventory.ts";
import type { CampaignSource } from "../inventory/read-campaign.ts";
import { sharedFolder } from "../locks/state-folder.ts";
import type { RunEvent } from "../records/events.ts";
import { InputError } from "../records/input-error.ts";
import { liveEvent } from "./events/messages.ts";
import { Publisher } from "./events/publisher.ts";
import { forecastPlan } from "./forecast.ts";
import { cellsLeft, runHeld } from "./held-run.ts";
import { ManualClaim } from "./manual-claim.ts";
import { manualSocket, SHARED } from "./spool/places.ts";

export interface MeasureOptions extends RunOptions {
  /** A further endpoint for the run's events, `ipc://PATH`, which a subscriber can know before the run starts. */
  readonly events?: string | undefined;
}

function socketPath(endpoint: string): string {
  const [, path] = /^ipc:\/\/([^@*].*)$/.exec(endpoint) ?? [];
  if (path) return resolve(path);
  throw new InputError(
    `Expected an endpoint such as ipc:///tmp/run.sock, got "${endpoint}". Only \`serve\` offers TCP.`,
  );
}

/** As `measureCampaign`, for a campaign that is already planned. */
async function measurePlan(plan: Plan, options: MeasureOptions = {}): Promise<RunResult> {
  const { inventory } = plan;
  const { out = planFolder(plan), events, signal, shouldPause } = options;
  const furtherSocket = events === undefined ? undefined : socketPath(events);
  const forecast = forecastPlan(plan);
  const cells = cellsLeft(forecast, out);
  const notice = (message: string): void => options.onEvent?.({ type: "notice", message });
  const unheard = (error: Error): void => notice(`This run goes on without live events: ${error.message}`);

  using claim = new ManualClaim(forecast, notice);
  if (cells.length > 0) await claim.take(cells);
  await using publisher = new Publisher(() => [claim.view()]);
  const bind = async (): Promise<void> => {
    sharedFolder(stateFolder(inventory), SHARED.sockets);
    await publisher.bindLocal(manualSocket(inventory, claim.id), stateFolder(inventory));
  };
  if (cells.length > 0) await bind().catch(unheard);
  if (furtherSocket) await publisher.bindLocal(furtherSocket).catch(unheard);

  const onEvent = (event: RunEvent): void => {
    claim.hear(event);
    publisher.publish(liveEvent(claim.id, event));
    if (event.type === "run-finished") publisher.publish({ type: "booking", id: claim.id, booking: claim.view() });
    options.onEvent?.(event);
  };
  return await runHeld(forecast, { out, onEvent, keep: claim.keep, signal, shouldPause });
}

/**
 * Measures a campaign now, or resumes it. Throws `BookingConflict` if it would overlap someone else's booking, and
 * pauses between cells if one comes up. Publishes its events, and teaches later plans its durations.
 */
export const measureCampaign = async (source: CampaignSource, options: MeasureOptions = {}): Promise<RunResult> =>
  measurePlan(planCampaign(source, options), options);
