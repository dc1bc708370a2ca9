import { expect, test } from "vitest";
import { rootMeanSquareError } from "../../../estimators/linalg/statistics.ts";
import { METHODS } from "../../../estimators/regression/method.ts";
import { boosting, extraTrees, regressionTree } from "../../../estimators/regression/trees/ensembles.ts";
import { describeTree, predictTrees } from "../../../estimators/regression/trees/tree.ts";
import { drawProblem, training, worstGap } from "../problems.ts";

test("a described tree counts the rows on each side of its split", () => {
  const problem = training(
    [
      [9, 1],
      [8, 2],
      [9, 3],
      [8, 7],
    ],
    [0, 0, 0, 1],
  );
  const [tree] = regressionTree.fit({ name: "rt", minLeaf: 1 }, problem).trees;
  expect(describeTree(tree, problem.features, problem.target)).toEqual({
    count: 4,
    mean: 0.25,
    split: { feature: 1, threshold: expect.closeTo(5), atOrBelow: { count: 3, mean: 0 }, above: { count: 1, mean: 1 } },
  });
});

test("MART grows 25 trees of 40 leaves", () => {
  const { trees } = boosting.fit(
    METHODS.mart,
    drawProblem(300, 2, ([a]) => a, 1),
  );
  expect(trees.map(({ left }) => left.filter((child) => child === 0).length)).toEqual(Array(25).fill(40));
});

test("boosting on half the rows at a time still learns the whole", () => {
  const signal = ([a, b]) => 4 * a * b;
  const unseen = drawProblem(300, 2, signal, 0, 2);
  const model = boosting.fit({ ...METHODS.eot, subsample: 0.5 }, drawProblem(600, 2, signal, 0.1));
  expect(rootMeanSquareError(predictTrees(model, unseen.features), unseen.target)).toBeLessThan(0.1);
});

test("extra-trees reproduce their training rows, and depend on the seed alone", () => {
  const problem = drawProblem(101, 3, ([a]) => a, 1);
  const fit = (seed) => extraTrees.fit(METHODS["extra-trees"], { ...problem, seed });
  expect(worstGap(predictTrees(fit(1), problem.features), problem.target)).toBeLessThan(1e-12);
  expect(fit(1)).toEqual(fit(1));
  expect(fit(1)).not.toEqual(fit(2));
});
