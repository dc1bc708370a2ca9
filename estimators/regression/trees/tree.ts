import { type Matrix, rowNumbers, selectValues } from "../../linalg/matrix.ts";
import { mean } from "../../linalg/statistics.ts";

/** One entry a node, the root first. */
export interface Tree {
  /** The column that a branch tests. */
  readonly feature: Uint16Array;
  /** A branch's threshold, or a leaf's prediction. */
  readonly value: Float64Array;
  /** Where rows at or below the threshold go; the others go to the node after that one. 0 in a leaf. */
  readonly left: Int32Array;
}

/** Predicts base + weight × the sum of its trees. */
export interface TreesModel {
  readonly kind: "trees";
  readonly base: number;
  readonly weight: number;
  readonly trees: readonly Tree[];
}

export function addTree(totals: Float64Array, tree: Tree, weight: number, { rows, columns, data }: Matrix): void {
  const { feature, value, left } = tree;
  for (let row = 0; row < rows; row++) {
    let node = 0;
    while (left[node] !== 0) node = left[node]! + +(data[row * columns + feature[node]!]! > value[node]!);
    totals[row]! += weight * value[node]!;
  }
}

export function predictTrees({ base, weight, trees }: TreesModel, features: Matrix): Float64Array {
  const totals = new Float64Array(features.rows).fill(base);
  for (const tree of trees) addTree(totals, tree, weight, features);
  return totals;
}

export interface TreeNode {
  readonly count: number;
  /** Of the target; for a target of 0 and 1, the share of ones. NaN where no row arrives. */
  readonly mean: number;
  readonly split?: {
    readonly feature: number;
    readonly threshold: number;
    readonly atOrBelow: TreeNode;
    readonly above: TreeNode;
  };
}

/** A tree to print, with the given rows counted at each node. On a 0/1 target the splits are those of Gini's index. */
export function describeTree(tree: Tree, { rows, columns, data }: Matrix, target: Float64Array): TreeNode {
  const describe = (node: number, members: Int32Array): TreeNode => {
    const summary = { count: members.length, mean: mean(selectValues(target, members)) };
    const [feature, threshold, left] = [tree.feature[node]!, tree.value[node]!, tree.left[node]!];
    if (left === 0) return summary;
    const side = (step: number): TreeNode =>
      describe(
        left + step,
        members.filter((row) => +(data[row * columns + feature]! > threshold) === step),
      );
    return { ...summary, split: { feature, threshold, atOrBelow: side(0), above: side(1) } };
  };
  return describe(0, rowNumbers(rows));
}
