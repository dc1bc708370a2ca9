import { seededChance } from "../../chance/chance.ts";
import { quantileOfSorted } from "../linalg/statistics.ts";
import { groupNumbers } from "./folds.ts";

export interface ErrorReduction {
  /** The best member's RMSE less the fuser's; above 0 where fusing helps. */
  readonly value: number;
  /** The 90 % interval. */
  readonly low: number;
  readonly high: number;
}

const RESAMPLES = 1000;

export interface HeldOutErrors {
  readonly actual: Float64Array;
  readonly members: readonly Float64Array[];
  readonly fusers: readonly Float64Array[];
  /** Rows of one group, such as the repeats on one connection, are not independent, and are resampled together. */
  readonly groups: ArrayLike<string | number>;
}

/** Δ of Rao et al. for each fuser, with a percentile bootstrap that picks the best member anew in each resample. */
export function errorReductions({ actual, members, fusers, groups }: HeldOutErrors, seed: number): ErrorReduction[] {
  const groupOf = groupNumbers(groups);
  const count = new Set(groupOf).size;
  const methods = [...members, ...fusers];
  // For each group: every method's squared error, then its number of rows.
  const width = methods.length + 1;
  const sums = new Float64Array(count * width);
  groupOf.forEach((group, row) => {
    methods.forEach((predicted, method) => (sums[group * width + method]! += (predicted[row]! - actual[row]!) ** 2));
    sums[group * width + methods.length]!++;
  });

  const totals = new Float64Array(width);
  function reductions(pick: (draw: number) => number): number[] {
    totals.fill(0);
    for (let draw = 0; draw < count; draw++)
      for (let column = 0, first = pick(draw) * width; column < width; column++)
        totals[column]! += sums[first + column]!;
    const rmse = (method: number): number => Math.sqrt(totals[method]! / totals[methods.length]!);
    const best = Math.min(...members.map((_, member) => rmse(member)));
    return fusers.map((_, fuser) => best - rmse(members.length + fuser));
  }

  const chance = seededChance(seed, "bootstrap");
  const anyGroup = (): number => Math.floor(chance() * count);
  const resampled = Array.from({ length: RESAMPLES }, () => reductions(anyGroup));
  return reductions((group) => group).map((value, fuser) => {
    const sorted = Float64Array.from(resampled, (each) => each[fuser]!).sort();
    return { value, low: quantileOfSorted(sorted, 0.05), high: quantileOfSorted(sorted, 0.95) };
  });
}
