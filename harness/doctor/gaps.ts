import { deviation, mean } from "../../estimators/linalg/statistics.ts";

/** Bins a quarter of the nominal gap wide, up to three times that gap. */
const [BINS_PER_MEAN, BINS] = [4, 12];
/** Kolmogorov's distribution leaves 0.1 % beyond this. */
const CRITICAL_VALUE = 1.95;

/** The distances from one dropped packet to the next. */
export interface Gaps {
  readonly count: number;
  readonly meanPackets: number;
  readonly deviationPackets: number;
  /** The last bin has no upper end. */
  readonly histogram: readonly { readonly fromPackets: number; readonly count: number }[];
}

export const gapsBetween = (drops: readonly number[]): number[] => drops.slice(1).map((drop, at) => drop - drops[at]!);

export function describeGaps(gaps: readonly number[], nominalPackets: number): Gaps {
  const width = nominalPackets / BINS_PER_MEAN;
  const histogram = Array.from({ length: BINS + 1 }, (_, bin) => ({ fromPackets: bin * width, count: 0 }));
  for (const gap of gaps) histogram[Math.min(BINS, Math.floor(gap / width))]!.count++;
  const [meanPackets, deviationPackets] = gaps.length > 1 ? [mean(gaps), deviation(gaps)] : [0, 0];
  return { count: gaps.length, meanPackets, deviationPackets, histogram };
}

/** The two-sample Kolmogorov-Smirnov test, which on whole numbers errs towards "the same". */
export function followSameLaw(first: readonly number[], second: readonly number[]): boolean {
  const shareUpTo = (gaps: readonly number[], limit: number): number =>
    gaps.filter((gap) => gap <= limit).length / gaps.length;
  const allowed = CRITICAL_VALUE * Math.sqrt(1 / first.length + 1 / second.length);
  return [...new Set([...first, ...second])].every(
    (limit) => Math.abs(shareUpTo(first, limit) - shareUpTo(second, limit)) <= allowed,
  );
}
