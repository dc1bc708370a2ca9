import { seededChance } from "../../../chance/chance.ts";
import { rowNumbers, selectValues } from "../../linalg/matrix.ts";
import { copyIn, evenLength, reserve, withScratch } from "../../linalg/simd.ts";
import { extent, mean } from "../../linalg/statistics.ts";
import { drawRows } from "../../validation/folds.ts";
import type { Learner } from "../learner.ts";
import type { SvmMethod } from "../method.ts";
import { fitScaling, type Sample, scoreSample } from "../scaling.ts";
import { centresAt, type Expansion, kernelRows, predictExpansion } from "./expansion.ts";
import { fallOffset, optimisePairs, riseOffset } from "./smo.ts";

export interface SvmModel extends Expansion {
  readonly kind: "svm";
}

/** Past this the fit is a subset-of-data approximation, because its time grows with the square of the rows. */
const MOST_ROWS = 30_000;
/** Rows that are optimised together, with their kernel matrix in memory. */
const WORKING_ROWS = 2560;
const MOST_ROUNDS = 1000;
/** On the optimality gap; LIBSVM's default. */
const TOLERANCE = 1e-3;

/** The rows that pull highest and lowest, then the rows on the tube's edge, which are the likeliest to move again. */
function chooseWorkingRows(rising: Float64Array, falling: Float64Array, earlier: readonly number[]): number[] {
  const rows = rowNumbers(rising.length);
  if (rows.length <= WORKING_ROWS) return [...rows];
  const chosen = new Set(earlier.filter((row) => rising[row] === falling[row]).slice(-WORKING_ROWS / 2));
  const count = (WORKING_ROWS - chosen.size) >> 1;
  for (const pulls of [rising.map((pull) => -pull), falling]) {
    const limit = pulls.toSorted()[count - 1]!;
    const extreme = [...rows.filter((row) => pulls[row]! < limit), ...rows.filter((row) => pulls[row] === limit)];
    for (const row of extreme.slice(0, count)) chosen.add(row);
  }
  return [...chosen];
}

/** Optimises some rows' weights with the others held, and brings every residual up to date. */
function improve(
  sample: Sample,
  weights: Float64Array,
  rows: number[],
  method: SvmMethod,
  gamma: number,
  tolerance: number,
): void {
  const { dimensions, target: residuals } = sample;
  const part = (members: number[], target: Float64Array): Sample => {
    const length = evenLength(members.length);
    return {
      rows: members.length,
      length,
      dimensions,
      points: copyIn(centresAt(sample, members, []).centres),
      target: copyIn(target, length),
    };
  };
  withScratch((kernels) => {
    const improved = selectValues(weights, rows);
    const working = part(rows, selectValues(residuals, rows));
    optimisePairs(working, improved, method, gamma, tolerance);
    const changes = improved.map((weight, index) => weight - weights[rows[index]!]!);
    rows.forEach((row, index) => (weights[row] = improved[index]!));

    const moved = part(
      rows.filter((_, index) => changes[index] !== 0),
      changes.filter((change) => change !== 0),
    );
    const kernelWithMoved = kernelRows(sample, gamma, moved);
    const [kernelAt, changesAt] = [reserve(moved.length).byteOffset, moved.target.byteOffset];
    const inside = new Uint8Array(sample.rows);
    rows.forEach((row, index) => {
      inside[row] = 1;
      residuals[row] = working.target[index]!;
    });
    for (let row = 0; row < sample.rows; row++) {
      if (inside[row] === 1) continue;
      kernelWithMoved(row, kernelAt);
      residuals[row]! -= kernels.dot(kernelAt, changesAt, moved.length);
    }
  });
}

/** Decomposition (Joachims, "Making large-scale SVM learning practical", 1999). The sample's target ends as residuals. */
function solveDual(sample: Sample, method: SvmMethod, gamma: number): { weights: Float64Array; bias: number } {
  const weights = new Float64Array(sample.rows);
  let working: number[] = [];
  for (let round = 0; ; round++) {
    const rising = weights.map((weight, row) => sample.target[row]! + riseOffset(weight, method));
    const falling = weights.map((weight, row) => sample.target[row]! + fallOffset(weight, method));
    const [top, bottom] = [extent(rising).most, extent(falling).least];
    if (top - bottom <= TOLERANCE || round === MOST_ROUNDS) {
      // A row on the tube's edge fixes the bias. Without one, it may lie anywhere in the gap.
      const onEdge = rising.filter((pull, row) => pull === falling[row]);
      return { weights, bias: onEdge.length > 0 ? mean(onEdge) : (top + bottom) / 2 };
    }
    working = chooseWorkingRows(rising, falling, working);
    // Precision is wasted while the rows outside are far from their optimum.
    const tolerance = Math.max(0.9 * TOLERANCE, working.length < sample.rows ? (top - bottom) / 10 : 0);
    improve(sample, weights, working, method, gamma, tolerance);
  }
}

/** Epsilon-insensitive support vector regression with a Gaussian kernel. */
export const svm: Learner<SvmMethod, SvmModel> = {
  fit: (method, training) =>
    withScratch(() => {
      const scaling = fitScaling(method, training);
      const rows = drawRows(training.features.rows, MOST_ROWS, seededChance(training.seed, "svm"));
      const sample = scoreSample(scaling, training, rows);
      const gamma = method.gamma ?? 1 / Math.max(1, scaling.features.filter(({ spread }) => spread > 0).length);
      const { weights, bias } = solveDual(sample, method, gamma);
      const support = [...weights.keys()].filter((row) => weights[row] !== 0);
      return { kind: "svm", scaling, gamma, bias, ...centresAt(sample, support, selectValues(weights, support)) };
    }),
  predict: predictExpansion,
};
