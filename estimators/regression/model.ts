import { type FusedModel, stacking } from "../fusion/stacking.ts";
import type { Matrix } from "../linalg/matrix.ts";
import { DataError, LARGEST_VALUE, type Learner, type Training } from "./learner.ts";
import type { Method } from "./method.ts";
import { single, type SingleModel } from "./single.ts";

export type Model = SingleModel | FusedModel;

function checkValues(values: Float64Array, what: string): void {
  for (let index = 0; index < values.length; index++)
    if (!(Math.abs(values[index]!) <= LARGEST_VALUE))
      throw new DataError(`expected ${what} from -${LARGEST_VALUE} to ${LARGEST_VALUE}, got ${values[index]}`);
}

function checkTraining({ features, target }: Training): void {
  if (features.rows < 2) throw new DataError(`expected at least 2 rows to learn from, got ${features.rows}`);
  if (features.columns === 0) throw new DataError("expected at least one feature, got none");
  if (target.length !== features.rows)
    throw new DataError(`expected a target for each of ${features.rows} rows, got ${target.length}`);
  checkValues(features.data, "features");
  checkValues(target, "targets");
}

export function fitModel(method: Method, training: Training): Model {
  checkTraining(training);
  return "members" in method ? stacking.fit(method, training) : single.fit(method, training);
}

export function predictModel(model: Model, features: Matrix): Float64Array {
  return model.kind === "fused" ? stacking.predict(model, features) : single.predict(model, features);
}

/** Every method behind the one contract. */
export const learner: Learner<Method, Model> = { fit: fitModel, predict: predictModel };
