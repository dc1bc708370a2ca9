import { reserve, withScratch } from "../../linalg/simd.ts";
import type { SvmMethod } from "../method.ts";
import type { Sample } from "../scaling.ts";
import { kernelRows } from "./expansion.ts";

// A row's two dual variables are one weight, from -cost to cost. A row pulls the bias to its residual, give or take the
// tube. At the optimum, no row whose weight can rise pulls higher than any row whose weight can fall.

/** What the tube adds to the residual of a row whose weight rises; infinite if it can't. */
export const riseOffset = (weight: number, { cost, epsilon }: SvmMethod): number =>
  weight >= cost ? -Infinity : weight < 0 ? epsilon : -epsilon;

export const fallOffset = (weight: number, method: SvmMethod): number => -riseOffset(-weight, method);

const MOST_STEPS_A_ROW = 200;

/**
 * Sequential minimal optimisation with second-order selection (Fan, Chen and Lin, 2005): each step raises one weight
 * and lowers another by as much. The sample's target is the residual at the given weights; both are overwritten.
 */
export function optimisePairs(
  sample: Sample,
  weights: Float64Array,
  method: SvmMethod,
  gamma: number,
  tolerance: number,
): void {
  withScratch((kernels) => {
    const { rows, length } = sample;
    const residuals = sample.target;
    const rise = reserve(length).fill(-Infinity);
    const fall = reserve(length).fill(Infinity);
    function setWeight(row: number, weight: number): void {
      weights[row] = weight;
      rise[row] = riseOffset(weight, method);
      fall[row] = fallOffset(weight, method);
    }
    weights.forEach((weight, row) => setWeight(row, weight));

    const compute = kernelRows(sample, gamma);
    const kernel = reserve(rows * length);
    const computed = new Uint8Array(rows);
    const [kernelAt, residualsAt, riseAt, fallAt] = [
      kernel.byteOffset,
      residuals.byteOffset,
      rise.byteOffset,
      fall.byteOffset,
    ];
    function kernelRow(row: number): number {
      const address = kernelAt + 8 * row * length;
      if (computed[row] === 0) compute(row, address);
      computed[row] = 1;
      return address;
    }

    let up = kernels.stepAndFindRising(residualsAt, residualsAt, residualsAt, 0, riseAt, length);
    for (let steps = 0; up >= 0 && steps < MOST_STEPS_A_ROW * rows; steps++) {
      const top = residuals[up]! + rise[up]!;
      const down = kernels.findFalling(residualsAt, fallAt, kernelRow(up), top, tolerance, length);
      if (down < 0) break;
      const ceiling = weights[up]! < 0 ? 0 : method.cost;
      const floor = weights[down]! > 0 ? 0 : -method.cost;
      const upRoom = ceiling - weights[up]!;
      const downRoom = weights[down]! - floor;
      const curvature = Math.max(2 - 2 * kernel[up * length + down]!, 1e-12);
      const step = Math.min((top - residuals[down]! - fall[down]!) / curvature, upRoom, downRoom);
      setWeight(up, step === upRoom ? ceiling : weights[up]! + step);
      setWeight(down, step === downRoom ? floor : weights[down]! - step);
      up = kernels.stepAndFindRising(residualsAt, kernelRow(up), kernelRow(down), step, riseAt, length);
    }
  });
}
