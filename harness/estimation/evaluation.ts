import { rootMeanSquareError } from "../../estimators/linalg/statistics.ts";
import { selectValues } from "../../estimators/linalg/matrix.ts";
import {
  FUSERS,
  MEMBERS,
  type PaperMethod,
  type PredictionsByMethod,
} from "../../estimators/validation/compare-methods.ts";
import { type ErrorReduction, errorReductions } from "../../estimators/validation/error-reduction.ts";

export const TARGETS = ["rtt", "loss"] as const;
export type Target = (typeof TARGETS)[number];

/** The repeats of one loss distribution, in the source's order, with what each method made of them when held out. */
export interface HeldOut {
  readonly distribution: string;
  /** A label that the repeats of one cell share. */
  readonly cell: readonly string[];
  readonly seconds: Float64Array;
  readonly censored: readonly boolean[];
  /** RTT in ms, and loss in percent. */
  readonly actual: Readonly<Record<Target, Float64Array>>;
  readonly predicted: Readonly<Record<Target, PredictionsByMethod>>;
}

export interface Score<Method = PaperMethod> {
  readonly distribution: string;
  readonly target: Target;
  readonly method: Method;
  /** In ms for RTT, and in percentage points for loss. */
  readonly rmse: number;
  /** The same predictions, scored on the repeats of each loss rate. */
  readonly byLoss: readonly { readonly lossPercent: number; readonly rmse: number }[];
  /** Fusers only. */
  readonly delta?: ErrorReduction;
}

export interface Evaluation {
  readonly source: string;
  readonly folds: "rows" | "cells";
  readonly seed: number;
  readonly features: readonly string[];
  readonly repeats: number;
  readonly cells: number;
  /** Repeats that were still running at the budget; they count at their lower bound. */
  readonly censored: number;
  readonly results: readonly Score[];
  readonly baselines: readonly Score<"mean">[];
  /** What was left out, and why. */
  readonly notes: readonly string[];
  readonly heldOut: readonly HeldOut[];
}

/** The rows that hold each value, in order of first appearance. */
export function rowsByValue<T>(values: ArrayLike<T>, rows: Iterable<number>): Map<T, number[]> {
  const found = new Map<T, number[]>();
  for (const row of rows) (found.get(values[row]!) ?? found.set(values[row]!, []).get(values[row]!)!).push(row);
  return found;
}

export function scoreHeldOut(
  heldOut: HeldOut,
  target: Target,
  seed: number,
): { results: Score[]; baseline: Score<"mean"> } {
  const { distribution } = heldOut;
  const actual = heldOut.actual[target];
  const predicted = heldOut.predicted[target];
  const rates = [...rowsByValue(heldOut.actual.loss, actual.keys())].sort(([a], [b]) => a - b);
  const score = <Method extends keyof PredictionsByMethod>(method: Method): Score<Method> => ({
    distribution,
    target,
    method,
    rmse: rootMeanSquareError(predicted[method], actual),
    byLoss: rates.map(([lossPercent, rows]) => ({
      lossPercent,
      rmse: rootMeanSquareError(selectValues(predicted[method], rows), selectValues(actual, rows)),
    })),
  });
  const [members, fusers] = [MEMBERS.map((name) => predicted[name]), FUSERS.map((name) => predicted[name])];
  const deltas = errorReductions({ actual, members, fusers, groups: heldOut.cell }, seed);
  return {
    results: [...MEMBERS.map(score), ...FUSERS.map((name, index) => ({ ...score(name), delta: deltas[index]! }))],
    baseline: score("mean"),
  };
}
