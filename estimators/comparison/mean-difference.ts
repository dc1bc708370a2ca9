import { deviation, mean } from "../linalg/statistics.ts";
import { studentReach95, studentTail } from "./student.ts";

export interface MeanDifference {
  /** The 95 % interval. */
  readonly low: number;
  readonly high: number;
  /** Against a true difference that is within the margin of 0. */
  readonly pValue: number;
}

export interface TwoSamples {
  readonly a: readonly number[];
  readonly b: readonly number[];
  /** Neither sample's variance is taken to be under this. */
  readonly leastVariance: number;
}

export const sampleVariance = (values: readonly number[]): number =>
  (deviation(values) ** 2 * values.length) / (values.length - 1);

function judged(difference: number, error: number, freedom: number, margin: number): MeanDifference {
  const reach = studentReach95(freedom) * error;
  const beyond = Math.abs(difference) - margin;
  return {
    low: difference - reach,
    high: difference + reach,
    pValue: beyond > 0 ? studentTail(beyond / error, freedom) : 1,
  };
}

/** Student's test of paired differences; it needs two. */
export const pairedDifference = (differences: readonly number[], margin: number): MeanDifference =>
  judged(
    mean(differences),
    Math.sqrt(sampleVariance(differences) / differences.length),
    differences.length - 1,
    margin,
  );

/** Welch's test of the mean of b − a over strata, with Satterthwaite's degrees of freedom. Each sample needs two values. */
export function welchDifference(strata: readonly TwoSamples[], margin: number): MeanDifference {
  let [variance, uncertainty] = [0, 0];
  for (const { a, b, leastVariance } of strata) {
    for (const values of [a, b]) {
      const share = Math.max(sampleVariance(values), leastVariance) / values.length;
      variance += share;
      uncertainty += share ** 2 / (values.length - 1);
    }
  }
  const difference = mean(strata.map(({ a, b }) => mean(b) - mean(a)));
  const freedom = Math.floor(variance ** 2 / uncertainty + 1e-9) || 1;
  return judged(difference, Math.sqrt(variance) / strata.length, freedom, margin);
}
