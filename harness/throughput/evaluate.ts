import { type MethodName, METHODS } from "../../estimators/regression/method.ts";
import { type Accuracy, accuracyOf } from "../../estimators/throughput/accuracy.ts";
import { type Formula, FORMULAS } from "../../estimators/throughput/formulas.ts";
import type { Example, FeatureSet } from "../../estimators/throughput/session.ts";
import { blaming, type Source } from "../estimation/source.ts";
import { InputError } from "../records/input-error.ts";
import { featureSetsOf, readExamples } from "./read-sessions.ts";
import { runTrials } from "./run-trials.ts";
import { checkTrials } from "./trial.ts";

export interface ThroughputEvaluateOptions {
  readonly train: Source;
  readonly test: Source;
  readonly seed?: number | undefined;
  /** Threads; by default one a core. The results do not depend on it. */
  readonly workers?: number | undefined;
}

export interface ThroughputResult extends Accuracy {
  readonly method: Formula | MethodName | "default";
  /** Null for a formula. */
  readonly features: FeatureSet | null;
}

export interface ThroughputEvaluation {
  readonly trainSessions: number;
  readonly testSessions: number;
  readonly results: readonly ThroughputResult[];
  readonly notes: readonly string[];
}

/** With what a report needs: the test sessions, and each result's predictions for them. */
export interface DetailedEvaluation extends ThroughputEvaluation {
  readonly test: readonly Example[];
  readonly predictionsBps: readonly Float64Array[];
}

const PAPER_LEARNERS = ["bagging", "extra-trees", "mart", "mlp"] as const;

/** Tables of two generators may well name their topologies alike, so this goes by the sessions' own numbers. */
function overlapNotes(train: readonly Example[], test: readonly Example[]): string[] {
  const key = (each: Example): string => `${each.rttSeconds} ${each.lossFraction} ${each.throughputBps}`;
  const seen = new Set(train.map(key));
  const shared = test.filter((each) => seen.has(key(each))).length;
  return shared === 0 ? [] : [`${shared} test sessions are also training sessions, which flatters the learnt models.`];
}

export async function evaluateInDetail(options: ThroughputEvaluateOptions): Promise<DetailedEvaluation> {
  const { seed = 1, workers } = options;
  const [training, testing] = [await readExamples(options.train), await readExamples(options.test)];
  const test = testing.examples.filter(({ lossFraction }) => lossFraction > 0);
  const lossless = testing.examples.length - test.length;
  if (test.length < 2) {
    throw new InputError(`${testing.table.source}: expected at least 2 sessions with losses, got ${test.length}.`);
  }
  const sets = featureSetsOf([...training.examples, ...test]);
  const learnt = sets.flatMap((features) =>
    [...PAPER_LEARNERS, "default" as const].map((method) => ({ method, features })),
  );
  const learnings = learnt.map(({ method, features }) => ({
    features,
    method: method === "default" ? undefined : METHODS[method],
    seed,
  }));
  blaming(training.table.source, () => checkTrials(training.examples, test));
  const formulas = (["sqrt", "pftk"] as const).map((method) => ({ method, features: null }));
  const predictionsBps = [
    ...formulas.map(({ method }) => Float64Array.from(test, FORMULAS[method])),
    ...(await runTrials({ train: training.examples, test }, learnings, workers)),
  ];
  const real = Float64Array.from(test, ({ throughputBps }) => throughputBps);
  return {
    trainSessions: training.examples.length,
    testSessions: test.length,
    results: [...formulas, ...learnt].map((names, at) => ({ ...names, ...accuracyOf(predictionsBps[at]!, real) })),
    notes: [
      ...training.notes,
      ...testing.notes,
      ...(lossless > 0
        ? [`Left out ${lossless} test sessions without a loss, for which the formulas have no value.`]
        : []),
      ...(sets.includes("all") ? [] : [`The tables have the columns of these feature sets only: ${sets.join(", ")}.`]),
      ...overlapNotes(training.examples, test),
    ],
    test,
    predictionsBps,
  };
}

export const withoutDetail = ({
  test: _test,
  predictionsBps: _predictions,
  ...rest
}: DetailedEvaluation): ThroughputEvaluation => rest;

/** The formulas, the paper's learners and our default, on each feature set: learnt on one table, tested on another. */
export const evaluateThroughput = async (options: ThroughputEvaluateOptions): Promise<ThroughputEvaluation> =>
  withoutDetail(await evaluateInDetail(options));
