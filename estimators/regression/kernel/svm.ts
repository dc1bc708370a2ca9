import { seededChance } from "../../../chance/chance.ts";
import { copyIn, reserve, simd, withScratch } from "../../linalg/simd.ts";
import { mean } from "../../linalg/statistics.ts";
import { drawRows } from "../../validation/folds.ts";
import type { Learner } from "../learner.ts";
import type { SvmMethod } from "../method.ts";
import { fitScaling, type Sample, scoreSample } from "../scaling.ts";
import { centresAt, type Expansion, kernelRows, predictExpansion } from "./expansion.ts";

export interface SvmModel extends Expansion {
  readonly kind: "svm";
}

/** Past this the fit is a subset-of-data approximation, because its time grows with the square of the rows. */
const MOST_ROWS = 30_000;
const CACHE_DOUBLES = 2 ** 23;
/** On the optimality gap; LIBSVM's default. */
const TOLERANCE = 1e-3;
const MOST_STEPS_A_ROW = 200;

/** Gives the address of a row of the kernel matrix. The rows that were used most lately are kept (the clock algorithm). */
function cachedKernelRows(sample: Sample, gamma: number): (row: number, keep: number) => number {
  const { rows, length } = sample;
  const compute = kernelRows(sample, gamma);
  const slots = Math.min(rows + 1, Math.floor(CACHE_DOUBLES / length));
  const first = reserve(slots * length).byteOffset;
  const slotOf = new Int32Array(rows).fill(-1);
  const rowIn = new Int32Array(slots).fill(-1);
  const reused = new Uint8Array(slots);
  let hand = 0;
  return (row, keep) => {
    if (slotOf[row]! >= 0) reused[slotOf[row]!] = 1;
    else {
      for (; reused[hand] === 1 || rowIn[hand] === keep; hand = (hand + 1) % slots) reused[hand] = 0;
      if (rowIn[hand]! >= 0) slotOf[rowIn[hand]!] = -1;
      rowIn[hand] = row;
      slotOf[row] = hand;
      compute(row, first + 8 * length * hand);
      hand = (hand + 1) % slots;
    }
    return first + 8 * length * slotOf[row]!;
  };
}

/**
 * Sequential minimal optimisation with second-order selection (Fan, Chen and Lin, 2005). A row's two dual variables
 * are one weight from -cost to cost; each step raises one weight and lowers another by as much.
 */
function solveDual(
  sample: Sample,
  { cost, epsilon }: SvmMethod,
  gamma: number,
): { weights: Float64Array; bias: number } {
  const kernels = simd();
  const { rows, length } = sample;
  const weights = new Float64Array(rows);
  const residuals = copyIn(sample.target);
  // What the tube adds to a row's residual if its weight rises or falls; infinite where it can't.
  const rise = reserve(length).fill(-epsilon).fill(-Infinity, rows);
  const fall = reserve(length).fill(epsilon).fill(Infinity, rows);
  const [residualsAt, riseAt, fallAt] = [residuals.byteOffset, rise.byteOffset, fall.byteOffset];
  const kernelRow = cachedKernelRows(sample, gamma);
  const memory = new Float64Array(reserve(0).buffer);

  function setWeight(row: number, weight: number): void {
    weights[row] = weight;
    rise[row] = weight >= cost ? -Infinity : weight < 0 ? epsilon : -epsilon;
    fall[row] = weight <= -cost ? Infinity : weight > 0 ? -epsilon : epsilon;
  }

  let up = kernels.stepAndFindRising(residualsAt, residualsAt, residualsAt, 0, riseAt, length);
  for (let steps = 0; steps < MOST_STEPS_A_ROW * rows; steps++) {
    const top = residuals[up]! + rise[up]!;
    const upRow = kernelRow(up, up);
    const down = kernels.findFalling(residualsAt, fallAt, upRow, top, TOLERANCE, length);
    if (down < 0) break;
    const ceiling = weights[up]! < 0 ? 0 : cost;
    const floor = weights[down]! > 0 ? 0 : -cost;
    const [upRoom, downRoom] = [ceiling - weights[up]!, weights[down]! - floor];
    const curvature = Math.max(2 - 2 * memory[upRow / 8 + down]!, 1e-12);
    const step = Math.min((top - residuals[down]! - fall[down]!) / curvature, upRoom, downRoom);
    setWeight(up, step === upRoom ? ceiling : weights[up]! + step);
    setWeight(down, step === downRoom ? floor : weights[down]! - step);
    up = kernels.stepAndFindRising(residualsAt, upRow, kernelRow(down, up), step, riseAt, length);
  }

  // A row on the tube's edge fixes the bias. Without one, it may lie anywhere in the gap.
  const onEdge: number[] = [];
  let bottom = Infinity;
  for (let row = 0; row < rows; row++) {
    bottom = Math.min(bottom, residuals[row]! + fall[row]!);
    if (rise[row] === fall[row]) onEdge.push(residuals[row]! + rise[row]!);
  }
  return { weights, bias: onEdge.length > 0 ? mean(onEdge) : (residuals[up]! + rise[up]! + bottom) / 2 };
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
      return {
        kind: "svm",
        scaling,
        gamma,
        bias,
        ...centresAt(
          sample,
          support,
          support.map((row) => weights[row]!),
        ),
      };
    }),
  predict: predictExpansion,
};
