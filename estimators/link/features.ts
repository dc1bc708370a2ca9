import { median } from "../linalg/statistics.ts";
import type { Row } from "../regression/pipeline.ts";
import { countStalls, overall } from "./count-loss.ts";
import type { TraceReading } from "./read-trace.ts";
import type { ProbeTrace } from "./trace.ts";

/** Linux waits this long beyond a round trip before it resends a lone packet. */
const LEAST_TIMEOUT_MS = 200;

export const RTT_FEATURES = ["rtt_ms", "spread_ms", "load_ms", "counted_percent", "congestion_control"];
export const LOSS_FEATURES = [
  "counted_percent",
  "stalls_per_drop",
  "unanswered_share",
  "stall_timeouts",
  "large_slowdown",
  "rtt_ms",
  "congestion_control",
];
export const LOG_FEATURES = ["counted_percent", "stalls_per_drop", "large_slowdown"];

/**
 * The whole trace as one row. Each feature is a rate or a ratio of TCP's own times, so none depends on the budget or
 * on how a link is emulated. With a reading from times alone, none comes from a counter.
 */
export function featuresOf({ timings, congestionControl }: ProbeTrace, { roundTrip, loss }: TraceReading): Row {
  const percent = ({ drops, packets } = loss.count): number => (100 * Math.max(drops, 0.5)) / Math.max(packets, 1);
  const stalled = countStalls(timings);
  const lateMs = [...timings.forward.stalls, ...timings.reverse.stalls].map(([, ms]) => ms);
  const timeoutMs = LEAST_TIMEOUT_MS + roundTrip.value;
  return {
    rtt_ms: roundTrip.value,
    spread_ms: Math.min(roundTrip.typicalMs - roundTrip.leastMs, 1),
    load_ms: Math.max(-1, Math.min(roundTrip.loadMs, 1)),
    counted_percent: percent(),
    stalls_per_drop: percent(loss.direction === "both" ? overall(stalled) : stalled[loss.direction]) / percent(),
    unanswered_share: timings.unanswered / (lateMs.length + timings.unanswered + 10),
    stall_timeouts: lateMs.length > 0 ? median(lateMs) / timeoutMs : 1,
    large_slowdown: 1 + Math.max(0, (median(timings.largeMs) || 0) - roundTrip.value) / timeoutMs,
    congestion_control: congestionControl[0],
  };
}
