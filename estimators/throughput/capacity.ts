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

/** From this loss on, the congestion window may stay below a large message, which then takes whole round trips more. */
const WINDOW_SHRINKING_LOSS = 0.02;

/** With fewer large messages than this, even a little loss may have delayed every one. */
const FEW_MESSAGES = 5;

function isLossy({ segments, timings }: ProbeTrace): boolean {
  if (!segments) return true;
  const resent = segments.large.forward.retransmitted + segments.large.reverse.retransmitted;
  if (resent > 0 && timings.largeMs.length < FEW_MESSAGES) return true;
  const { forward, reverse } = segments.small;
  return [forward, reverse].some(({ sent, received }) => sent - received > WINDOW_SHRINKING_LOSS * sent);
}

/** By the time that a large message takes beyond a small one, as in pathchar (Jacobson, 1997). */
export function capacityFromProbe(trace: ProbeTrace): CapacityReading | undefined {
  const { timings, congestionControl, largeCongestionControl = congestionControl } = trace;
  if (timings.largeMs.length === 0) return undefined;
  const rttMs = timings.percentilesMs[0]!;
  const extraMs = Math.max(Math.min(...timings.largeMs) - rttMs, RESOLUTION_MS);
  const leastMbps = Number((EXTRA_BITS / extraMs / 1000).toPrecision(3));
  // BBR always paces, and slowly when it loses much. The others pace only under the fq qdisc.
  const paces = largeCongestionControl.some((name) => name.startsWith("bbr"));
  const share = extraMs / rttMs;
  if (isLossy(trace) && (paces || share >= 1)) return { leastMbps, reached: "unknown" };
  if (share > PACING_SHARE.most) return { leastMbps, reached: "yes" };
  return { leastMbps, reached: paces ? "unknown" : share < PACING_SHARE.least ? "yes" : "probably" };
}
