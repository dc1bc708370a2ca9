import { extent } from "../../../estimators/linalg/statistics.ts";
import { PAPER_METHODS, type PaperMethod } from "../../../estimators/validation/compare-methods.ts";
import { evaluate, type EvaluateOptions } from "../../estimation/evaluate.ts";
import { TARGETS, type Evaluation, type Target } from "../../estimation/evaluation.ts";
import { InputError } from "../../records/input-error.ts";
import type { Subject } from "./subject.ts";

export interface Estimates {
  /** With the folds that were asked for. */
  readonly shown: Evaluation;
  /** With whole cells held out, as the bound needs; a run of few cells has none. */
  readonly byCells: Evaluation | undefined;
  /** Those that the run varies. */
  readonly targets: readonly Target[];
}

export const TARGET_WORDS = {
  rtt: { name: "RTT", title: "RTT", unit: "ms", errorUnit: "ms", column: "rtt_ms", decimals: 1 },
  loss: { name: "loss rate", title: "Loss rate", unit: "%", errorUnit: "points", column: "loss_percent", decimals: 2 },
} as const;

/** The paper's estimators stop being accurate between 1 and 10 %. */
export const isHighLoss = (lossPercent: number): boolean => lossPercent >= 5;

/** The estimators' held-out results, or why the run has none. */
export async function estimatesOf({ run, repeats }: Subject, options: EvaluateOptions): Promise<Estimates | string> {
  if (repeats.length === 0) return "No repeat has been measured yet.";
  if (repeats.some((row) => row.time_kind !== "call")) {
    return "Loop means hide the single slow calls that loss causes, so they can't train the estimators. `mpiwan estimate --from` gives the RTT that they imply.";
  }
  if (repeats.some((row) => [row.distribution, row.rtt_ms, row.loss_percent].includes(undefined))) {
    return "The run does not state each cell's RTT, loss rate and loss distribution, so there is no truth to train on.";
  }
  const targets = TARGETS.filter((target) => {
    const { least, most } = extent(repeats.map((row) => row[TARGET_WORDS[target].column]!));
    return most > least;
  });
  if (targets.length === 0) return "The run has one RTT and one loss rate so far, so there is nothing to estimate.";
  const attempt = (folds: Evaluation["folds"]): Promise<Evaluation | InputError> =>
    evaluate(run, { ...options, folds }).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
  const shown = await attempt(options.folds ?? "rows");
  if (shown instanceof InputError) return `The run is too small to evaluate (${shown.message})`;
  const byCells = shown.folds === "cells" ? shown : await attempt("cells");
  return { shown, byCells: byCells instanceof InputError ? undefined : byCells, targets };
}

/** A method's RMS error over every distribution's repeats, at the loss rates that `keep` accepts. */
export function pooledError(
  { heldOut }: Evaluation,
  target: Target,
  method: PaperMethod | "mean",
  keep: (lossPercent: number) => boolean = () => true,
): number {
  let [squares, count] = [0, 0];
  for (const { actual, predicted } of heldOut) {
    predicted[target][method].forEach((value, row) => {
      if (!keep(actual.loss[row]!)) return;
      squares += (value - actual[target][row]!) ** 2;
      count++;
    });
  }
  return Math.sqrt(squares / count);
}

export function bestMethod(evaluation: Evaluation, target: Target): PaperMethod {
  const errors = PAPER_METHODS.map((method) => pooledError(evaluation, target, method));
  return PAPER_METHODS[errors.indexOf(Math.min(...errors))]!;
}
