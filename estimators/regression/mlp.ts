import { seededChance, shuffled } from "../../chance/chance.ts";
import { rowNumbers } from "../linalg/matrix.ts";
import { copyIn, withScratch } from "../linalg/simd.ts";
import { cholesky, solveCholesky } from "../linalg/symmetric.ts";
import { DataError, type Learner } from "./learner.ts";
import type { MlpMethod } from "./method.ts";
import { Network } from "./network.ts";
import { fitScaling, type Scaling, scoreRow, scoreSample, unscore } from "./scaling.ts";

export interface MlpModel {
  readonly kind: "mlp";
  readonly scaling: Scaling;
  /** For each hidden unit its input weights, its bias and its output weight; then the output's bias. */
  readonly weights: Float64Array;
}

/** Training ends when this many steps together lower the error by less than this share. */
const PATIENCE = { steps: 5, share: 0.01 };
/** A step's time grows with the cube of this. */
const MOST_WEIGHTS = 2048;
const DAMPING = { first: 0.03, least: 1e-10, most: 1e6 };

/** Levenberg-Marquardt, with the damping rule of Nielsen (1999). Overwrites the weights. */
function train(network: Network, weights: Float64Array, rows: number, method: MlpMethod): void {
  const size = weights.length;
  const norm = (vector: Float64Array): number => vector.reduce((total, value) => total + value * value, 0);
  const errors = [network.forward(weights)];
  let damping = DAMPING.first;
  while (errors.length <= method.maxIterations && damping < DAMPING.most) {
    const error = errors.at(-1)!;
    if (error > (1 - PATIENCE.share) * (errors.at(-1 - PATIENCE.steps) ?? Infinity) || error < 1e-12 * rows) return;
    withScratch(() => {
      // The prior weighs in by the noise that is left, so clean data are fitted closely and noisy data smoothly.
      const decay = (method.weightDecay * error) / rows;
      const { curvature, descent } = network.linearise(weights);
      for (let index = 0; index < size; index++) descent[index]! -= decay * weights[index]!;
      for (let growth = 2; damping < DAMPING.most; damping *= growth, growth *= 2) {
        const step = solveCholesky(cholesky(curvature, size, decay + damping * rows), descent);
        const trial = copyIn(step.map((change, index) => weights[index]! + change));
        const trialError = network.forward(trial);
        const gained = error - trialError + decay * (norm(weights) - norm(trial));
        if (!(gained > 0)) continue;
        const promised = step.reduce(
          (total, change, index) => total + change * (descent[index]! + damping * rows * change),
          0,
        );
        damping = Math.max(damping * Math.max(1 / 3, 1 - ((2 * gained) / promised - 1) ** 3), DAMPING.least);
        weights.set(trial);
        errors.push(trialError);
        return;
      }
    });
  }
}

/** A perceptron with one hidden layer of tanh units. */
export const mlp: Learner<MlpMethod, MlpModel> = {
  fit: (method, training) =>
    withScratch(() => {
      const { rows, columns } = training.features;
      const mostColumns = Math.floor(MOST_WEIGHTS / method.hiddenUnits) - 2;
      if (columns > mostColumns)
        throw new DataError(`expected at most ${mostColumns} features and labels for mlp, got ${columns}`);
      const scaling = fitScaling(method, training);
      const chance = seededChance(training.seed, "mlp");
      const sample = scoreSample(scaling, training, shuffled(rowNumbers(rows), chance));
      const unit = (): number[] => [
        ...scaling.features.map(({ spread }) => (spread > 0 ? (2 * chance() - 1) / Math.sqrt(columns) : 0)),
        2 * chance() - 1,
        scaling.target.spread > 0 ? (2 * chance() - 1) / method.hiddenUnits : 0,
      ];
      const weights = copyIn([...Array.from({ length: method.hiddenUnits }, unit).flat(), 0]);
      train(new Network(sample, method.hiddenUnits), weights, rows, method);
      return { kind: "mlp", scaling, weights: weights.slice() };
    }),

  predict({ scaling, weights }, features) {
    const { rows, columns } = features;
    const point = new Float64Array(columns);
    const predictions = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      scoreRow(scaling.features, features, row, point);
      let output = weights[weights.length - 1]!;
      for (let unit = 0; unit < weights.length - 1; unit += columns + 2) {
        let input = weights[unit + columns]!;
        for (let column = 0; column < columns; column++) input += weights[unit + column]! * point[column]!;
        output += weights[unit + columns + 1]! * Math.tanh(input);
      }
      predictions[row] = unscore(scaling.target, output);
    }
    return predictions;
  },
};
