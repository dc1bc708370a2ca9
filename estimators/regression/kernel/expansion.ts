import type { Matrix } from "../../linalg/matrix.ts";
import { copyIn, evenLength, reserve, simd, withScratch } from "../../linalg/simd.ts";
import { type Sample, type Scaling, scoreRow, unscore } from "../scaling.ts";

/** Predicts bias + Σ weight exp(-gamma |x - centre|²), in scores. */
export interface Expansion {
  readonly scaling: Scaling;
  readonly gamma: number;
  readonly bias: number;
  /** A column at a time. A centre of no weight pads an odd count. */
  readonly centres: Float64Array;
  readonly weights: Float64Array;
}

/** Gives a function that writes, at an address, the kernel between one row of the sample and all rows of `others`. */
export function kernelRows(sample: Sample, gamma: number, others = sample): (row: number, out: number) => void {
  const { points, length, dimensions } = sample;
  const kernels = simd();
  const point = reserve(dimensions);
  const [othersAt, pointAt] = [others.points.byteOffset, point.byteOffset];
  return (row, out) => {
    for (let column = 0; column < dimensions; column++) point[column] = points[column * length + row]!;
    kernels.gaussian(out, othersAt, others.length, pointAt, dimensions, gamma);
  };
}

export function centresAt(sample: Sample, rows: readonly number[], weights: ArrayLike<number>) {
  const count = evenLength(rows.length);
  const expansion = { centres: new Float64Array(count * sample.dimensions), weights: new Float64Array(count) };
  expansion.weights.set(weights);
  for (let column = 0; column < sample.dimensions; column++)
    rows.forEach(
      (row, index) => (expansion.centres[column * count + index] = sample.points[column * sample.length + row]!),
    );
  return expansion;
}

/** Applies `reduce` to each row's kernel with the centres, which it may overwrite. Call it within `withScratch`. */
export function mapKernel(model: Expansion, features: Matrix, reduce: (kernel: Float64Array) => number): Float64Array {
  const kernels = simd();
  const centres = copyIn(model.centres);
  const kernel = reserve(model.weights.length);
  const point = reserve(features.columns);
  const results = new Float64Array(features.rows);
  for (let row = 0; row < features.rows; row++) {
    scoreRow(model.scaling.features, features, row, point);
    kernels.gaussian(kernel.byteOffset, centres.byteOffset, kernel.length, point.byteOffset, point.length, model.gamma);
    results[row] = reduce(kernel);
  }
  return results;
}

export function predictExpansion(model: Expansion, features: Matrix): Float64Array {
  return withScratch((kernels) => {
    const weights = copyIn(model.weights).byteOffset;
    return mapKernel(model, features, (kernel) =>
      unscore(model.scaling.target, model.bias + kernels.dot(kernel.byteOffset, weights, kernel.length)),
    );
  });
}
