import {
  bothWays,
  countersAgree,
  countStalls,
  dispersionOf,
  missingSegments,
  overall,
  splitByQueue,
} from "./count-loss.ts";
import { clearlyAbove, type DropCount, lossInterval } from "./drop-count.ts";
import { QUEUE_MS } from "./find-stalls.ts";
import { readRoundTrip, type RoundTrip } from "./round-trip.ts";
import type { BothWays, ProbeTrace } from "./trace.ts";

/** Below this many drops a rate would be made up, and only an upper bound is given. */
const [FEW_DROPS, FEW_BURSTS] = [5, 3];
/** Bit errors hit a full-size packet some 15 times as often as a small one. Far beyond that, it is a buffer. */
const MOST_SIZE_RATIO = 30;
const LONG_QUEUE_MS = 15;

export interface LossReading {
  readonly source: "counters" | "timing";
  readonly counts: BothWays<DropCount>;
  /** The directions that `count` is over: both, unless one clearly loses more. */
  readonly direction: "both" | "forward" | "reverse";
  readonly count: DropCount;
  readonly dispersion: number;
}

/** Some of the drops may be those of a full queue. */
export interface QueueDrops {
  readonly of: "probe" | "others";
  /** Whether the count leaves them out, and what it would be the other way. */
  readonly leftOut: boolean;
  readonly otherwise: DropCount;
}

/** What a trace shows by counting alone, before any model. */
export interface TraceReading {
  readonly roundTrip: RoundTrip;
  readonly loss: LossReading;
  readonly queue?: QueueDrops | undefined;
  /** Set where full-size packets were clearly lost more often than small ones. */
  readonly largePackets?: (DropCount & { readonly cause: "size" | "burst" }) | undefined;
  readonly countersDisagree: boolean;
}

/** One or two bursts say as little as one or two drops. */
export const hasFewDrops = ({ count, dispersion }: LossReading): boolean =>
  count.drops < FEW_DROPS || count.drops / dispersion < FEW_BURSTS;

export function readLoss(source: LossReading["source"], counts: BothWays<DropCount>, dispersion: number): LossReading {
  const { forward, reverse } = counts;
  const worse = clearlyAbove(forward, reverse, dispersion) ? "forward" : undefined;
  const direction = worse ?? (clearlyAbove(reverse, forward, dispersion) ? "reverse" : "both");
  return { source, counts, direction, count: direction === "both" ? overall(counts) : counts[direction], dispersion };
}

export function readTrace(trace: ProbeTrace, timingOnly: boolean): TraceReading {
  const { timings } = trace;
  const roundTrip = readRoundTrip(timings);
  const dispersion = dispersionOf(timings);
  const offered = timingOnly ? undefined : trace.segments;
  const segments = countersAgree(trace) ? offered : undefined;
  const loss = segments
    ? readLoss("counters", bothWays(segments.small, missingSegments), dispersion)
    : readLoss("timing", countStalls(timings), dispersion);

  const large = segments && overall(bothWays(segments.large, missingSegments));
  // A large message leaves as one burst, and a burst of drops takes several of its packets.
  const hitsLarge = large && large.drops >= 2 * FEW_DROPS && clearlyAbove(large, loss.count, 4 * dispersion);
  const overflows = hitsLarge && lossInterval(large).low > MOST_SIZE_RATIO * lossInterval(loss.count, dispersion).high;
  const largePackets = hitsLarge ? ({ ...large, cause: overflows ? "burst" : "size" } as const) : undefined;
  const reading = { roundTrip, loss, largePackets, countersDisagree: offered !== segments };

  if (loss.count.drops < FEW_DROPS) return reading;
  const { unqueued, congested } = splitByQueue(timings, dispersion);
  const outsideQueues = readLoss("timing", unqueued, dispersion);
  const calmIsClear = roundTrip.typicalMs - roundTrip.leastMs <= QUEUE_MS;
  const isOwn = calmIsClear || roundTrip.loadMs > LONG_QUEUE_MS;
  if (congested && isOwn)
    return { ...reading, loss: outsideQueues, queue: { of: "probe", leftOut: true, otherwise: loss.count } };
  // A queue that hardly ever empties leaves nothing to compare with, so its drops can't be ruled out.
  const standsLong = roundTrip.variation === "queue" && roundTrip.typicalMs - roundTrip.leastMs > LONG_QUEUE_MS;
  if (congested || hitsLarge || standsLong || roundTrip.loadMs > LONG_QUEUE_MS)
    return {
      ...reading,
      queue: { of: isOwn || hitsLarge ? "probe" : "others", leftOut: false, otherwise: outsideQueues.count },
    };
  return reading;
}
