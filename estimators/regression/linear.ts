import { addressOf, allocate, evenLength, reserve, withScratch } from "../linalg/simd.ts";
import { cholesky, columnProducts, gram, solveCholesky } from "../linalg/symmetric.ts";
import type { Learner } from "./learner.ts";
import type { LinearMethod } from "./method.ts";

export interface LinearModel {
  readonly kind: "linear";
  readonly intercept: number;
  readonly slopes: Float64Array;
}

/** Of the correlation matrix. It makes collinear columns share their slope, as the least-norm solution does. */
const RIDGE = 1e-11;
const REFINEMENTS = 3;

/** Copies every `step`th value less their mean, and gives that mean. */
function centre(out: Float64Array, data: Float64Array, first: number, step: number, count: number): number {
  const origin = data[first]!;
  let total = 0;
  for (let row = 0; row < count; row++) total += out[row] = data[first + row * step]! - origin;
  const shift = total / count;
  for (let row = 0; row < count; row++) out[row]! -= shift;
  out.fill(0, count);
  return origin + shift;
}

/** Least squares by the normal equations, with iterative refinement to win back the digits that they lose. */
export const linear: Learner<LinearMethod, LinearModel> = {
  fit: (_, { features: { rows, columns, data }, target }) =>
    withScratch((kernels) => {
      const length = evenLength(rows);
      const centred = reserve(length * columns);
      const means = Array.from({ length: columns }, (_, column) =>
        centre(centred.subarray(column * length, (column + 1) * length), data, column, columns, rows),
      );
      const residuals = reserve(length);
      const targetMean = centre(residuals, target, 0, 1, rows);

      const products = gram(centred, length, columns);
      const scales = means.map((mean, column) => {
        const norm = Math.sqrt(products[column * columns + column]!);
        // A column that varies only by rounding, or so little that its slope could overflow, is a constant.
        return norm > Math.max(1e-14 * Math.abs(mean) * Math.sqrt(rows), 1e-60) ? 1 / norm : 0;
      });
      for (let row = 0; row < columns; row++)
        for (let column = 0; column <= row; column++)
          products[row * columns + column]! *= scales[row]! * scales[column]!;
      const factor = cholesky(products, columns, RIDGE);

      const slopes = allocate(columns);
      for (let turn = 0; turn < REFINEMENTS; turn++) {
        const pull = columnProducts(centred, columns, residuals).map((value, column) => value * scales[column]!);
        solveCholesky(factor, pull).forEach((value, column) => {
          const change = value * scales[column]!;
          slopes[column]! += change;
          kernels.addScaled(residuals.byteOffset, addressOf(centred, column * length), -change, length);
        });
      }
      const intercept = means.reduce((rest, mean, column) => rest - mean * slopes[column]!, targetMean);
      return { kind: "linear", intercept, slopes: slopes.slice() };
    }),

  predict({ intercept, slopes }, { rows, columns, data }) {
    const predictions = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      let total = intercept;
      for (let column = 0; column < columns; column++) total += slopes[column]! * data[row * columns + column]!;
      predictions[row] = total;
    }
    return predictions;
  },
};
