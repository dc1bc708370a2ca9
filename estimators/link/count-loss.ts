import { clearlyAbove, type DropCount, pooled } from "./drop-count.ts";
import type { BothWays, ProbeTrace, Segments, Timings, Trials } from "./trace.ts";

/** How many trials apart two stalls may be and still belong to one burst. */
const BURST_REACH = 8;
/** Packets that may have been on their way when the hosts counted. */
const IN_FLIGHT = 5;

export const bothWays = <T, U>({ forward, reverse }: BothWays<T>, convert: (each: T) => U): BothWays<U> => ({
  forward: convert(forward),
  reverse: convert(reverse),
});

export const overall = ({ forward, reverse }: BothWays<DropCount>): DropCount => pooled(forward, reverse);

/** Each stall is one lost packet. Those still unanswered at the end are shared out as the others fell. */
export function countStalls(timings: Timings): BothWays<DropCount> {
  const { forward, reverse, unanswered } = timings;
  const known = forward.stalls.length + reverse.stalls.length;
  const outward = unanswered * (known > 0 ? forward.stalls.length / known : 0.5);
  const homeward = unanswered - outward;
  return {
    forward: { drops: forward.stalls.length + outward, packets: forward.trials + unanswered },
    reverse: { drops: reverse.stalls.length + homeward, packets: reverse.trials + homeward },
  };
}

/** Segments that left and did not arrive. A sender resends what is lost or is still waiting for it, which bounds that. */
export const missingSegments = ({ sent, received, retransmitted, unacknowledged }: Segments): DropCount => ({
  drops: Math.max(0, Math.min(sent - received, retransmitted + unacknowledged)),
  packets: sent,
});

/** A proxy that splits the connections, or a path that duplicates packets, makes the two ends' counts incomparable. */
export function countersAgree({ segments, timings }: ProbeTrace): boolean {
  return (["forward", "reverse"] as const).every((direction) => {
    if (!segments) return false;
    const { sent, received, retransmitted, unacknowledged } = segments.small[direction];
    const [missing, stalls] = [sent - received, timings[direction].stalls.length];
    const slack = IN_FLIGHT + 0.1 * retransmitted;
    // A busy host makes stalls too, but no retransmits.
    const unexplained = Math.min(stalls, retransmitted) > 1.5 * missing + 2 * IN_FLIGHT;
    return sent > 0 && missing >= -slack && missing <= retransmitted + unacknowledged + slack && !unexplained;
  });
}

function closePairs({ stalls }: Trials): number {
  let [pairs, first] = [0, 0];
  stalls.forEach(([trial], index) => {
    while (stalls[first]![0] < trial - BURST_REACH) first++;
    pairs += index - first;
  });
  return pairs;
}

/**
 * The variance of the number of drops over the binomial's, from the stalls' autocorrelation. The streams' packets
 * alternate on the path, so a burst stalls several streams in a row. Never below 1, though periodic loss varies less.
 */
export function dispersionOf({ forward, reverse }: Timings): number {
  let [excessPairs, variance] = [0, 0];
  for (const each of [forward, reverse]) {
    const [drops, share] = [each.stalls.length, each.stalls.length / Math.max(1, each.trials)];
    excessPairs += closePairs(each) - BURST_REACH * drops * share;
    variance += drops * (1 - share);
  }
  return variance > 0 ? Math.max(1, 1 + (2 * excessPairs) / variance) : 1;
}

/** The loss while no queue stood on the path, and whether it was clearly higher while one did. */
export function splitByQueue(
  timings: Timings,
  dispersion: number,
): { unqueued: BothWays<DropCount>; congested: boolean } {
  const queued = bothWays(timings, (each) => ({ drops: each.queuedStalls, packets: each.queuedTrials }));
  const unqueued = bothWays(timings, (each) => ({
    drops: each.stalls.length - each.queuedStalls,
    packets: each.trials - each.queuedTrials,
  }));
  const inQueue = overall(queued);
  return { unqueued, congested: inQueue.drops >= 5 && clearlyAbove(inQueue, overall(unqueued), dispersion) };
}
