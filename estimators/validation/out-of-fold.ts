import { selectRows } from "../linalg/matrix.ts";
import type { Learner, Training } from "../regression/learner.ts";
import { makeFolds, selectTraining } from "./folds.ts";

/** Each row's prediction by a model that saw neither it nor its group. The folds follow from the training's seed. */
export function outOfFold<Method, Model>(
  learner: Learner<Method, Model>,
  method: Method,
  training: Training,
  folds: number,
): Float64Array {
  const { features, seed, groups } = training;
  const predictions = new Float64Array(features.rows);
  for (const { train, test } of makeFolds(features.rows, folds, seed, groups)) {
    const model = learner.fit(method, selectTraining(training, train));
    learner.predict(model, selectRows(features, test)).forEach((value, index) => (predictions[test[index]!] = value));
  }
  return predictions;
}
