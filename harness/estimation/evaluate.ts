import { type Matrix, selectRows, selectValues } from "../../estimators/linalg/matrix.ts";
import { encode, fitInput } from "../../estimators/regression/encoding.ts";
import { type FoldTask, PAPER_METHODS, type PredictionsByMethod } from "../../estimators/validation/compare-methods.ts";
import { type Fold, groupNumbers, makeFolds, selectTraining } from "../../estimators/validation/folds.ts";
import { InputError } from "../records/input-error.ts";
import { type Evaluation, type HeldOut, rowsByValue, scoreHeldOut, TARGETS } from "./evaluation.ts";
import { readRepeats, REPEAT_COLUMNS, type Repeats } from "./repeats.ts";
import { type FoldOptions, runFolds } from "./run-folds.ts";
import { blaming, readSource, type Source } from "./source.ts";

export interface EvaluateOptions extends FoldOptions {
  /** Hold out repeats, the default, or whole cells: the error on connections that the model never saw. */
  readonly folds?: "rows" | "cells" | undefined;
  /** Train and test only on the repeats up to this loss rate. */
  readonly maxLossPercent?: number | undefined;
  readonly seed?: number | undefined;
}

export const FOLDS = 5;
/** One cell to test on, and two for the inner folds. */
const FEWEST_CELLS = 3;
const MOST_DISTRIBUTIONS = 100;

interface Plan {
  readonly repeats: Omit<HeldOut, "predicted">;
  readonly folds: readonly Fold[];
  /** Each target's folds in turn. */
  readonly tasks: readonly FoldTask[];
}

function planFolds(
  repeats: Repeats,
  allFeatures: Matrix,
  rows: readonly number[],
  byCell: boolean,
  seed: number,
): Plan {
  const cell = rows.map((row) => repeats.cell[row]!);
  const actual = { rtt: selectValues(repeats.rttMs, rows), loss: selectValues(repeats.lossPercent, rows) };
  const features = selectRows(allFeatures, rows);
  const groups = byCell ? groupNumbers(cell) : undefined;
  const folds = makeFolds(rows.length, FOLDS, seed, groups);
  const tasks = TARGETS.flatMap((target) =>
    folds.map(({ train, test }) => ({
      training: selectTraining({ features, target: actual[target], seed, groups }, train),
      test: selectRows(features, test),
    })),
  );
  const distribution = repeats.distribution[rows[0]!]!;
  const censored = rows.map((row) => repeats.censored[row]!);
  const seconds = selectValues(repeats.seconds, rows);
  return { repeats: { distribution, cell, seconds, censored, actual }, folds, tasks };
}

function gather({ repeats, folds }: Plan, results: readonly PredictionsByMethod[]): HeldOut {
  const inRowOrder = (first: number): PredictionsByMethod => {
    const entries = [...PAPER_METHODS, "mean" as const].map((method) => {
      const predictions = new Float64Array(repeats.cell.length);
      folds.forEach(({ test }, fold) =>
        test.forEach((row, index) => (predictions[row] = results[first + fold]![method][index]!)),
      );
      return [method, predictions];
    });
    return Object.fromEntries(entries) as PredictionsByMethod;
  };
  return { ...repeats, predicted: { rtt: inRowOrder(0), loss: inRowOrder(folds.length) } };
}

/** Tables 1 and 2 of Rao et al.: for each loss distribution, each method's error by nested 5-fold cross-validation. */
export async function evaluate(source: Source, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { folds = "rows", maxLossPercent = 100, seed = 1 } = options;
  const { table, notes } = await readSource(source, REPEAT_COLUMNS);
  const repeats = readRepeats(table);
  const features = Object.keys(repeats.features);
  const matrix = blaming(table.source, () =>
    encode(
      features.map((name) => fitInput(repeats.features, name, false)),
      repeats.features,
    ),
  );

  const kept = [...repeats.lossPercent.keys()].filter((row) => repeats.lossPercent[row]! <= maxLossPercent);
  const distributions = rowsByValue(repeats.distribution, kept);
  if (distributions.size > MOST_DISTRIBUTIONS)
    throw new InputError(
      `${table.source}: expected at most ${MOST_DISTRIBUTIONS} distributions, got ${distributions.size}.`,
    );
  const needed = `at least ${FOLDS} repeats${folds === "cells" ? ` in ${FEWEST_CELLS} cells` : ""}`;
  const tooSmall: string[] = [];
  const plans = [...distributions].flatMap(([name, rows]) => {
    const cells = rowsByValue(repeats.cell, rows).size;
    if (rows.length >= FOLDS && (folds === "rows" || cells >= FEWEST_CELLS))
      return [planFolds(repeats, matrix, rows, folds === "cells", seed)];
    tooSmall.push(`${rows.length} of ${name}${folds === "cells" ? ` in ${cells}` : ""}`);
    return [];
  });
  const shortfall = `expected ${needed} for a distribution, got ${tooSmall.join(", ") || `none at ${maxLossPercent} % loss or less`}.`;
  if (plans.length === 0) throw new InputError(`${table.source}: ${shortfall}`);

  const outcomes = await runFolds(
    plans.flatMap(({ tasks }) => tasks),
    options,
  );
  const heldOut = plans.map((plan) => gather(plan, outcomes.splice(0, plan.tasks.length)));
  const scores = TARGETS.flatMap((target) => heldOut.map((each) => scoreHeldOut(each, target, seed)));
  const cells = heldOut.flatMap(({ cell }) => cell);
  return {
    source: table.source,
    folds,
    seed,
    features,
    repeats: cells.length,
    cells: new Set(cells).size,
    censored: heldOut.flatMap(({ censored }) => censored).filter(Boolean).length,
    results: scores.flatMap(({ results }) => results),
    baselines: scores.map(({ baseline }) => baseline),
    notes: tooSmall.length > 0 ? [...notes, `Left out some repeats: ${shortfall}`] : notes,
    heldOut,
  };
}
