import type { Interval } from "./trace.ts";

export interface DropCount {
  readonly drops: number;
  readonly packets: number;
}

/** The standard normal's 95th percentile. */
const Z_90 = 1.6449;

export const pooled = (a: DropCount, b: DropCount): DropCount => ({
  drops: a.drops + b.drops,
  packets: a.packets + b.packets,
});

const share = ({ drops, packets }: DropCount): number => (packets > 0 ? drops / packets : 0);

/**
 * The share dropped, in percent, with Wilson's 90 % score interval corrected for continuity (Newcombe 1998, method 4).
 * `dispersion` is the count's variance over the binomial's: bursts of drops tell less than as many lone ones.
 */
export function lossInterval(count: DropCount, dispersion = 1): Interval {
  const [p, n, z] = [share(count), count.packets / dispersion, Z_90];
  if (n < 1) return { value: 100 * p, low: 0, high: 100 };
  const end = (sign: -1 | 1): number => {
    const root = Math.sqrt(Math.max(0, z * z + 2 * sign - 1 / n + 4 * p * (n * (1 - p) - sign)));
    return (2 * n * p + z * z + sign * (1 + z * root)) / (2 * (n + z * z));
  };
  const [low, high] = [n * p > 0.5 ? end(-1) : 0, n * (1 - p) > 0.5 ? end(1) : 1];
  return { value: 100 * p, low: 100 * Math.max(0, low), high: 100 * Math.min(1, high) };
}

/** Whether the first share is above the second by more than chance, and by enough to matter. */
export function clearlyAbove(first: DropCount, second: DropCount, dispersion = 1): boolean {
  const common = share(pooled(first, second));
  const variance = dispersion * common * (1 - common) * (1 / first.packets + 1 / second.packets);
  const score = (share(first) - share(second)) / Math.sqrt(variance);
  const ratio = share(first) / share(second);
  // A gross difference needs less proof: taken for chance, it would halve the rate of a link that loses one way only.
  return (score > 2.6 && ratio >= 5) || (score > 4 && ratio >= 1.3);
}
