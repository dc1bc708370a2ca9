import { extent } from "../linalg/statistics.ts";
import { groupNumbers } from "../validation/folds.ts";

/** Predictions from a cross-validation that held out whole groups, each independent of the others. */
export interface GroupedPredictions {
  readonly actual: Float64Array;
  readonly members: readonly Float64Array[];
  readonly fuser: Float64Array;
  readonly groups: ArrayLike<string | number>;
  readonly folds: number;
}

/** Errors are mean squares, in the square of the target's unit. */
export interface HeldOutBound {
  /** The best member's error less the fuser's, with predictions clipped to the target's range, each group weighing alike. */
  readonly delta: number;
  readonly epsilon: number;
  /** That delta is within epsilon of its true value; 0 where the bound is vacuous. */
  readonly confidence: number;
  /** The epsilon that this many groups support at 90 %. */
  readonly epsilonAt90: number;
  /** No delta can be larger than this, the square of the range. */
  readonly largestDelta: number;
  readonly groups: number;
  /** How many groups would give 90 % at epsilon. */
  readonly groupsFor90: number;
}

/**
 * Hoeffding's inequality on each member's error less the fuser's, which lies within ± range², with a union bound over
 * the members. Folds share training data, so their mean is only known to be as good as the smallest fold alone.
 * `epsilonShare` is epsilon as a share of range². A constant target has no bound.
 */
export function heldOutBound(predictions: GroupedPredictions, epsilonShare: number): HeldOutBound | undefined {
  const { actual, members, fuser, folds } = predictions;
  const { least, most } = extent(actual);
  if (!(most > least)) return undefined;
  const groupOf = groupNumbers(predictions.groups);
  const sizes: number[] = [];
  for (const group of groupOf) sizes[group] = (sizes[group] ?? 0) + 1;
  const error = (predicted: Float64Array): number =>
    predicted.reduce((sum, value, row) => {
      const clipped = Math.min(most, Math.max(least, value));
      return sum + (clipped - actual[row]!) ** 2 / sizes[groupOf[row]!]!;
    }, 0) / sizes.length;

  const largestDelta = (most - least) ** 2;
  const smallestFold = Math.max(1, Math.floor(sizes.length / folds));
  const tails = 2 * members.length;
  const exponentAt90 = Math.log(tails / 0.1);
  return {
    delta: Math.min(...members.map(error)) - error(fuser),
    epsilon: epsilonShare * largestDelta,
    confidence: Math.max(0, 1 - tails * Math.exp((-smallestFold * epsilonShare ** 2) / 2)),
    epsilonAt90: largestDelta * Math.sqrt((2 * exponentAt90) / smallestFold),
    largestDelta,
    groups: sizes.length,
    groupsFor90: folds * Math.ceil((2 * exponentAt90) / epsilonShare ** 2),
  };
}
