import { median, quantileOfSorted } from "../linalg/statistics.ts";
import type { Interval, Timings } from "./trace.ts";

/** A round trip includes two hosts' handling of the message, and an emulator's lateness where there is one. */
const HANDLING_MS = 1;
const STEADY_MS = 1.5;
/** Busy hosts and coarse clocks blur the floor by up to this much; jitter blurs it more. */
const HARD_FLOOR_MS = 1.3;
/** How far above such a floor the centre of a slight jitter could lie. */
const SLIGHT_JITTER_MS = 3;
const LEAST_CALM_SAMPLES = 12;
/** A small message's size on the wire as a share of a large one's. */
const SMALL_SHARE = 0.012;

export interface RoundTrip extends Interval {
  /** What lies between the least round trip and the typical one: nothing much, jitter, or other traffic's queue. */
  readonly variation: "steady" | "jitter" | "queue";
  /** The first percentile, which one freak time does not move. */
  readonly leastMs: number;
  /** The median, without the probe's own load. */
  readonly typicalMs: number;
  /** How much higher the median was under the probe's full load. */
  readonly loadMs: number;
}

/** Jitter is drawn anew for each packet and lies evenly about its centre; a queue drifts, or has a long tail. */
function looksLikeJitter(calmMs: readonly number[], sorted: Float64Array, spreadMs: number): boolean {
  const stepMs = median(calmMs.slice(1).map((ms, index) => Math.abs(ms - calmMs[index]!)));
  const [low, middle, high] = [0.1, 0.5, 0.9].map((share) => quantileOfSorted(sorted, share)) as [
    number,
    number,
    number,
  ];
  return stepMs > 0.15 * spreadMs && high - middle < 2.5 * (middle - low);
}

/** The path's RTT: its floor, since queueing only adds to it; or the centre, where jitter takes away as well. */
export function readRoundTrip(timings: Timings): RoundTrip {
  const { percentilesMs, calmMs, largeMs, promptExchanges, forward, reverse } = timings;
  const percentile = (percent: number): number => percentilesMs[percent]!;
  const [leastMs, sorted] = [percentile(1), Float64Array.from(calmMs).sort()];
  const hasCalm = calmMs.length >= LEAST_CALM_SAMPLES;
  const typicalMs = hasCalm ? quantileOfSorted(sorted, 0.5) : percentile(50);
  const spreadMs = typicalMs - leastMs;
  const leastLargeMs = largeMs.reduce((least, ms) => Math.min(least, ms), Infinity);
  // A slow link takes time to send even a small packet. Under heavy loss, large ones are slow for another reason.
  const isLossy = forward.stalls.length + reverse.stalls.length > 0.04 * promptExchanges;
  const sendingMs = largeMs.length > 0 && !isLossy ? SMALL_SHARE * Math.max(0, leastLargeMs - leastMs) : 0;
  // With hardly an exchange on time, even the quickest may have been resent.
  const low = promptExchanges < 5 ? 0 : Math.max(0, percentile(0) - HANDLING_MS - sendingMs);
  const facts = { leastMs, typicalMs, loadMs: percentile(50) - typicalMs };

  // Not the very least: a coarse clock on the path lets some packets through early.
  const floorAt = (percent: number): number => Math.min(percentile(percent), typicalMs);
  if (spreadMs <= STEADY_MS) return { ...facts, variation: "steady", value: floorAt(25), low, high: typicalMs + 0.25 };
  const isHard = percentile(10) - leastMs <= HARD_FLOOR_MS;
  if (isHard || percentile(5) - leastMs <= 0.05 * spreadMs)
    return {
      ...facts,
      variation: "queue",
      value: floorAt(isHard ? 5 : 1),
      low,
      high: Math.min(typicalMs, percentile(5) + SLIGHT_JITTER_MS),
    };
  // Three standard errors of a median, by the ranks of the binomial.
  const high = hasCalm ? quantileOfSorted(sorted, 0.5 + 1.5 / Math.sqrt(sorted.length)) : percentile(75);
  if (hasCalm && looksLikeJitter(calmMs, sorted, spreadMs))
    return { ...facts, variation: "jitter", value: Math.min(typicalMs, percentile(50)), low, high };
  // The queue was hardly ever empty, so the floor may lie below all that was seen.
  return { ...facts, variation: "queue", value: floorAt(1), low: Math.max(0, low - (percentile(5) - leastMs)), high };
}
