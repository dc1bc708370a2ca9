import { mean, quantileOfSorted } from "../linalg/statistics.ts";
import { holmAdjusted } from "./holm.ts";
import { pairedDifference, sampleVariance, welchDifference, type MeanDifference } from "./mean-difference.ts";

/** Independent positive values from two sources, under one setting. */
export interface SamplePair {
  readonly a: readonly number[];
  readonly b: readonly number[];
  /** A ratio within this share of 1 is no difference. */
  readonly tolerance: number;
  /** Pairs with one label scatter about alike. */
  readonly kin: string;
}

/** Of geometric means, b over a. The rest is null where there are too few values to tell their scatter. */
export interface Ratio {
  readonly ratio: number;
  /** The 95 % interval, for this ratio alone. */
  readonly low: number | null;
  readonly high: number | null;
  /** The change that the test overlooks; a group has the mean of its pairs'. */
  readonly tolerancePercent: number;
  readonly pValue: number | null;
  /** Corrected for every comparison made. */
  readonly adjustedPValue: number | null;
  readonly different: boolean;
}

const SIGNIFICANCE = 0.05;
/** In a group of fewer pairs without replicates, like jumps by chance pass for a precise difference. */
export const FEWEST_UNREPLICATED = 4;

interface Tested {
  readonly logRatio: number;
  readonly margin: number;
  readonly test: MeanDifference | undefined;
}

function corrected(family: readonly Tested[], families: number): Ratio[] {
  const adjusted = holmAdjusted(family.flatMap(({ test }) => (test ? [test.pValue] : [])));
  let next = 0;
  return family.map(({ logRatio, margin, test }) => {
    const size = { ratio: Math.exp(logRatio), tolerancePercent: 100 * Math.expm1(margin) };
    if (!test) return { ...size, low: null, high: null, pValue: null, adjustedPValue: null, different: false };
    const adjustedPValue = Math.min(1, families * adjusted[next++]!);
    const [low, high] = [Math.exp(test.low), Math.exp(test.high)];
    return { ...size, low, high, pValue: test.pValue, adjustedPValue, different: adjustedPValue <= SIGNIFICANCE };
  });
}

/** Where losses are rare, a few replicates can agree closely by luck; the median variance of their kin is a floor. */
function medianVariances(pairs: readonly SamplePair[]): Map<string, number> {
  const byKin = new Map<string, number[]>();
  for (const { a, b, kin } of pairs) {
    const variances = [a, b].filter(({ length }) => length > 1).map(sampleVariance);
    if (variances.length > 0) (byKin.get(kin) ?? byKin.set(kin, []).get(kin)!).push(mean(variances));
  }
  return new Map([...byKin].map(([kin, each]) => [kin, quantileOfSorted(Float64Array.from(each).sort(), 0.5)]));
}

/**
 * Compares in logs: each pair, and each group (a list of pairs' indices), by replicates; a group without them by its pairs' scatter.
 * Pairs and groups are corrected apart and share the significance, so that many pairs don't drown a few groups.
 */
export function compareSamples(
  samples: readonly SamplePair[],
  groups: readonly (readonly number[])[],
): { pairs: Ratio[]; groups: Ratio[] } {
  const logs = samples.map((pair) => ({ ...pair, a: pair.a.map(Math.log), b: pair.b.map(Math.log) }));
  const floors = medianVariances(logs);
  const strata = logs.map(({ a, b, kin, tolerance }) => ({
    a,
    b,
    leastVariance: floors.get(kin) ?? 0,
    margin: Math.log1p(tolerance),
  }));
  const tested = (members: typeof strata): Tested => {
    const logRatios = members.map(({ a, b }) => mean(b) - mean(a));
    const margin = mean(members.map((member) => member.margin));
    const logRatio = mean(logRatios);
    if (members.every(({ a, b }) => a.length > 1 && b.length > 1))
      return { logRatio, margin, test: welchDifference(members, margin) };
    return {
      logRatio,
      margin,
      test: members.length >= FEWEST_UNREPLICATED ? pairedDifference(logRatios, margin) : undefined,
    };
  };
  const pairs = strata.map((stratum) => tested([stratum]));
  const pooled = groups.map((members) => tested(members.map((index) => strata[index]!)));
  const families = [pairs, pooled].filter((family) => family.some(({ test }) => test)).length;
  return { pairs: corrected(pairs, families), groups: corrected(pooled, families) };
}
