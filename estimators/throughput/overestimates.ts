import type { Matrix } from "../linalg/matrix.ts";
import { fitModel } from "../regression/model.ts";
import { describeTree, type TreeNode, type TreesModel } from "../regression/trees/tree.ts";

export interface Branch {
  readonly sessions: number;
  /** The share of them that the formula overestimates. */
  readonly overShare: number;
  readonly split?: {
    readonly feature: string;
    readonly threshold: number;
    readonly atOrBelow: Branch;
    readonly above: Branch;
  };
}

/** A leaf holds at least this share of the sessions, so that it describes a kind of session and not a few. */
const LEAST_LEAF_SHARE = 0.005;

/** A classification tree (Breiman et al., 1984) of `over`, which holds 1 for an overestimate and otherwise 0. */
export function growOverestimateTree(
  features: Matrix,
  names: readonly string[],
  over: Float64Array,
  depth: number,
): Branch {
  const minLeaf = Math.max(2, Math.round(LEAST_LEAF_SHARE * features.rows));
  const { trees } = fitModel(
    { name: "rt", minLeaf, maxDepth: depth },
    { features, target: over, seed: 1 },
  ) as TreesModel;
  const named = ({ count, mean, split }: TreeNode): Branch => ({
    sessions: count,
    overShare: mean,
    ...(split && {
      split: { ...split, feature: names[split.feature]!, atOrBelow: named(split.atOrBelow), above: named(split.above) },
    }),
  });
  return named(describeTree(trees[0]!, features, over));
}
