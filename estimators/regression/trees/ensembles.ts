import { seededChance } from "../../../chance/chance.ts";
import { withScratch } from "../../linalg/simd.ts";
import { mean } from "../../linalg/statistics.ts";
import { drawRows } from "../../validation/folds.ts";
import type { Learner } from "../learner.ts";
import type { BoostingMethod, ForestMethod, TreeMethod } from "../method.ts";
import { BestSplitter } from "./best-splitter.ts";
import { type Bud, treeGrower } from "./grow.ts";
import { RandomSplitter } from "./random-splitter.ts";
import { addTree, predictTrees, type Tree, type TreesModel } from "./tree.ts";

function average(count: number, growOne: () => Tree): TreesModel {
  return { kind: "trees", base: 0, weight: 1 / count, trees: Array.from({ length: count }, growOne) };
}

export const regressionTree: Learner<TreeMethod, TreesModel> = {
  fit(method, { features, target }) {
    const splitter = new BestSplitter(features);
    splitter.reset();
    return average(1, () => treeGrower(method, features.rows)(splitter, features.rows, target));
  },
  predict: predictTrees,
};

/** Each tree grows on a bootstrap sample (Breiman, "Bagging predictors", 1996). */
export const bagging: Learner<ForestMethod, TreesModel> = {
  fit(method, { features, target, seed }) {
    const { rows } = features;
    const chance = seededChance(seed, "bagging");
    const splitter = new BestSplitter(features);
    const grow = treeGrower(method, rows);
    return average(method.trees, () => {
      const copies = new Int32Array(rows);
      for (let draw = 0; draw < rows; draw++) copies[Math.floor(chance() * rows)]!++;
      splitter.reset(copies);
      return grow(splitter, rows, target);
    });
  },
  predict: predictTrees,
};

export const extraTrees: Learner<ForestMethod, TreesModel> = {
  fit: (method, { features, target, seed }) =>
    withScratch(() => {
      const splitter = new RandomSplitter(features, seededChance(seed, "extra-trees"));
      const grow = treeGrower(method, features.rows);
      return average(method.trees, () => grow(splitter, features.rows, target));
    }),
  predict: predictTrees,
};

/** Each tree fits what the earlier ones left (Friedman, "Greedy function approximation", 2001: LS_TreeBoost). */
export const boosting: Learner<BoostingMethod, TreesModel> = {
  fit(method, { features, target, seed }) {
    const { rows } = features;
    const { learningRate } = method;
    const base = mean(target);
    const residuals = target.map((value) => value - base);
    const splitter = new BestSplitter(features);
    const count = Math.max(1, Math.round(method.subsample * rows));

    function settleLeaf({ start, end, mean }: Bud): void {
      for (let index = start; index < end; index++) residuals[splitter.rows[index]!]! -= learningRate * mean;
    }
    // When a tree has seen every row, its leaves say where each went, and none need be sent down again.
    const grow = treeGrower(method, rows, count < rows ? undefined : settleLeaf);
    const chance = seededChance(seed, "boosting");
    const trees = Array.from({ length: method.trees }, () => {
      if (count >= rows) {
        splitter.reset();
        return grow(splitter, rows, residuals);
      }
      const copies = new Int32Array(rows);
      for (const row of drawRows(rows, count, chance)) copies[row] = 1;
      splitter.reset(copies);
      const tree = grow(splitter, count, residuals);
      addTree(residuals, tree, -learningRate, features);
      return tree;
    });
    return { kind: "trees", base, weight: learningRate, trees };
  },
  predict: predictTrees,
};
