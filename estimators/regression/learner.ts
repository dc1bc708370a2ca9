import type { Matrix } from "../linalg/matrix.ts";

/** The data can't give a model or a prediction. The message says why, for the user. */
export class DataError extends Error {
  override readonly name = "DataError";
}

/** Squares and sums of squares of anything smaller stay finite. */
export const LARGEST_VALUE = 1e100;

export interface Training {
  readonly features: Matrix;
  readonly target: Float64Array;
  readonly seed: number;
  /** Rows with the same number stay together in any folds that the learner makes. Without it, rows stand alone. */
  readonly groups?: ArrayLike<number> | undefined;
}

/** The one contract. A method holds settings, and a model exists only once it is fitted; both are plain data. */
export interface Learner<Method, Model> {
  fit(method: Method, training: Training): Model;
  predict(model: Model, features: Matrix): Float64Array;
}
