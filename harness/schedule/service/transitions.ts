import type { ServiceConfig } from "../../inventory/service-config.ts";
import { occurrencesAfter } from "../calendar/recurrence.ts";
import { freshStatus, type CampaignBooking, type Status } from "../spool/booking.ts";

/** A campaign under which the service dies this often, with no cell gained, may be the cause. */
const MOST_CRASHES = 20;

/** Gives up the time that it holds; the next round finds it new time. */
export function released(status: Status, nowMs: number): Status {
  return { ...status, slots: [{ startMs: Math.min(nowMs, status.slots[0]!.startMs), endMs: nowMs }] };
}

export function ended(status: Status, state: Status["state"], nowMs: number, error?: string): Status {
  return { ...status, state, error, slots: [{ startMs: Math.min(nowMs, status.firstStartMs ?? nowMs), endMs: nowMs }] };
}

export function afterFailure(status: Status, error: string, config: ServiceConfig, nowMs: number): Status {
  const failures = status.failures + 1;
  if (failures > config.retries) return ended({ ...status, failures }, "failed", nowMs, error);
  const earliestMs = nowMs + Math.round(1000 * config.retryDelaySeconds * 2 ** status.failures);
  return { ...released(status, nowMs), state: "waiting", failures, error, earliestMs };
}

export function afterCrash(status: Status, nowMs: number): Status {
  const crashes = status.crashes + 1;
  if (crashes < MOST_CRASHES) return { ...status, state: "waiting", crashes };
  return ended(status, "failed", nowMs, `The service died ${crashes} times in a row while it ran this campaign.`);
}

/** A recurring booking's next run. Those that fell due before its last one could start are not made up for. */
export function nextRun({ request, status }: CampaignBooking): Status | undefined {
  if (status.refused || status.state === "cancelled") return undefined;
  const afterMs = Math.max(status.dueMs, status.firstStartMs ?? status.slots[0]!.endMs);
  const slot = occurrencesAfter(request, request.need.seconds, afterMs).next().value;
  if (!slot) return undefined;
  const fresh = freshStatus({ ...request, slots: [slot], earliestMs: slot.startMs });
  return { ...fresh, lastRun: { state: status.state, folder: status.folder } };
}
