import type { Matrix } from "../linalg/matrix.ts";
import { mean } from "../linalg/statistics.ts";
import type { Training } from "../regression/learner.ts";
import { METHODS } from "../regression/method.ts";
import { fitModel, learner, type Model, predictModel } from "../regression/model.ts";
import { calibrateIntervals } from "../validation/intervals.ts";
import { outOfFold } from "../validation/out-of-fold.ts";

/** A 90 % interval for log(real / predicted): from `below` to `above` times the size of error expected there. */
export interface Uncertainty {
  readonly errorSize: Model;
  readonly leastErrorSize: number;
  readonly below: number;
  readonly above: number;
}

const ERROR_SIZE = { ...METHODS.eot, trees: 20, learningRate: 0.15, maxDepth: 4, minLeaf: 15 };

/**
 * Normalised conformal intervals (Papadopoulos, Gammerman and Vovk, 2008), from the errors of held-out predictions.
 * A link that runs at its capacity is known to a few percent, and one that keeps timing out hardly to a factor of 3.
 */
export function fitUncertainty(training: Training, errors: Float64Array): Uncertainty {
  const sizes = { ...training, target: errors.map(Math.abs) };
  const leastErrorSize = Math.max(mean(sizes.target) / 10, 1e-9);
  const expected = outOfFold(learner, ERROR_SIZE, sizes, 3);
  const scores = errors.map((error, row) => error / Math.max(expected[row]!, leastErrorSize));
  const { below, above } = calibrateIntervals(new Float64Array(scores.length), scores)[0]!;
  return { errorSize: fitModel(ERROR_SIZE, sizes), leastErrorSize, below, above };
}

export const errorSizes = ({ errorSize, leastErrorSize }: Uncertainty, features: Matrix): Float64Array =>
  predictModel(errorSize, features).map((size) => Math.max(size, leastErrorSize));
