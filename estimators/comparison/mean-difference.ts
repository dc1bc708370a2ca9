import { deviation, mean } from "../linalg/statistics.ts";
import { studentReach95, studentTail } from "./student.ts";

export interface MeanDifference {
  /** The 95 % interval. */
  readonly low: number;
  readonly high: number;
  /** Against a true difference that is within the margin of 0. */
  readonly pValue: number;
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

/** Welch's test of b − a; each needs two values. Neither sample's variance is taken to be under `leastVariance`. */
export function welchDifference(
  a: readonly number[],
  b: readonly number[],
  margin: number,
  leastVariance = 0,
): MeanDifference {
  const share = (values: readonly number[]): number => Math.max(sampleVariance(values), leastVariance) / values.length;
  const [ofA, ofB] = [share(a), share(b)];
  const freedom = (ofA + ofB) ** 2 / (ofA ** 2 / (a.length - 1) + ofB ** 2 / (b.length - 1));
  return judged(mean(b) - mean(a), Math.sqrt(ofA + ofB), Math.floor(freedom + 1e-9) || 1, margin);
}
