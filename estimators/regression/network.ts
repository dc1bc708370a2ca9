import { addressOf, allocate, reserve, simd } from "../linalg/simd.ts";
import { gram } from "../linalg/symmetric.ts";
import type { Sample } from "./scaling.ts";

/** Rows for each weight on which the Gauss-Newton matrix is estimated. The gradient and the error use every row. */
const CURVATURE_ROWS_A_WEIGHT = 4;

/** A perceptron's error and derivatives on a shuffled sample. Weights are laid out as in `MlpModel`. */
export class Network {
  readonly #sample: Sample;
  readonly #units: number;
  readonly #hidden: Float64Array;
  readonly #residuals: Float64Array;
  #window = 0;

  constructor(sample: Sample, units: number) {
    this.#sample = sample;
    this.#units = units;
    this.#hidden = reserve(units * sample.length);
    this.#residuals = reserve(sample.length);
  }

  /** The sum of squared errors. */
  forward(weights: Float64Array): number {
    const kernels = simd();
    const { rows, length, dimensions, points, target } = this.#sample;
    const residuals = this.#residuals.fill(-weights.at(-1)!).byteOffset;
    kernels.addScaled(residuals, target.byteOffset, 1, length);
    for (let unit = 0; unit < this.#units; unit++) {
      const first = unit * (dimensions + 2);
      const hidden = addressOf(this.#hidden, unit * length);
      this.#hidden.fill(weights[first + dimensions]!, unit * length, (unit + 1) * length);
      kernels.addColumns(hidden, points.byteOffset, length, addressOf(weights, first), dimensions);
      kernels.tanh(hidden, length);
      kernels.addScaled(residuals, hidden, -weights[first + dimensions + 1]!, length);
    }
    this.#residuals.fill(0, rows);
    return kernels.dot(residuals, residuals, length);
  }

  /** J'J and J'r, where J holds the outputs' derivatives by the weights. `forward` must have seen these weights last. */
  linearise(weights: Float64Array): { curvature: Float64Array; descent: Float64Array } {
    const kernels = simd();
    const { length, dimensions, points } = this.#sample;
    const size = weights.length;
    const span = Math.min(length, CURVATURE_ROWS_A_WEIGHT * Math.max(size, 128));
    const from = this.#window;
    this.#window = from + 2 * span <= length ? from + span : 0;

    const jacobian = reserve(size * span).fill(1, (size - 1) * span);
    const descent = allocate(size);
    const ones = reserve(length).fill(1).byteOffset;
    const residuals = this.#residuals.byteOffset;
    const [slope, blame] = [reserve(length).byteOffset, reserve(length).byteOffset];
    for (let unit = 0, weight = 0; unit < this.#units; unit++) {
      const hidden = addressOf(this.#hidden, unit * length);
      kernels.tanhSlope(slope, hidden, weights[weight + dimensions + 1]!, length);
      kernels.multiply(blame, slope, residuals, length);
      for (let column = 0; column <= dimensions; column++, weight++) {
        const input = column < dimensions ? addressOf(points, column * length) : ones;
        descent[weight] = kernels.dot(blame, input, length);
        kernels.multiply(addressOf(jacobian, weight * span), slope + 8 * from, input + 8 * from, span);
      }
      descent[weight] = kernels.dot(residuals, hidden, length);
      kernels.multiply(addressOf(jacobian, weight++ * span), hidden + 8 * from, ones, span);
    }
    descent[size - 1] = kernels.dot(residuals, ones, length);
    const curvature = gram(jacobian, span, size);
    kernels.addScaled(curvature.byteOffset, curvature.byteOffset, length / span - 1, curvature.length);
    return { curvature, descent };
  }
}
