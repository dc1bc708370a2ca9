import type { ProbeTrace } from "../link/trace.ts";

/** What a probe's large messages show of a path's capacity. */
export interface CapacityReading {
  /** The path carries at least this. */
  readonly leastMbps: number;
  /** Whether that is its capacity, or the sender's own pacing or window may have been the limit. */
  readonly reached: "yes" | "probably" | "unknown";
}

/** What a large message and its echo put on the wire beyond a small one's: 8 KiB and five more headers each way. */
const EXTRA_BITS = 2 * 8 * (8192 + 5 * 66);
/** Round trips are kept to this precision. */
const RESOLUTION_MS = 0.01;
/** Pacing spreads a window over a round trip, so it adds between these shares of one to a message of six packets. */
const PACING_SHARE = { least: 0.1, most: 0.5 };

/** By the time that a large message takes beyond a small one, as in pathchar (Jacobson, 1997). */
export function capacityFromProbe({ timings, segments, congestionControl }: ProbeTrace): CapacityReading | undefined {
  if (timings.largeMs.length === 0) return undefined;
  const rttMs = timings.percentilesMs[0]!;
  const extraMs = Math.max(Math.min(...timings.largeMs) - rttMs, RESOLUTION_MS);
  const leastMbps = Number((EXTRA_BITS / extraMs / 1000).toPrecision(3));
  // After a loss the congestion window may be smaller than the message, which then takes whole round trips more.
  const lost = !segments || segments.large.forward.retransmitted + segments.large.reverse.retransmitted > 0;
  if (lost && extraMs >= rttMs) return { leastMbps, reached: "probably" };
  if (extraMs > PACING_SHARE.most * rttMs) return { leastMbps, reached: "yes" };
  // BBR always paces. The others do only under the fq qdisc.
  if (congestionControl.some((name) => name.startsWith("bbr"))) return { leastMbps, reached: "unknown" };
  return { leastMbps, reached: extraMs < PACING_SHARE.least * rttMs ? "yes" : "probably" };
}
