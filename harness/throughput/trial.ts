import { fitOfSession, type Learning, lessonsOf } from "../../estimators/throughput/algorithm-model.ts";
import { predictRegressor } from "../../estimators/throughput/regressor.ts";
import type { Example } from "../../estimators/throughput/session.ts";
import { chooseAlgorithm, rowsByAlgorithm, splitByAlgorithm } from "./algorithms.ts";

export interface Split {
  readonly train: readonly Example[];
  readonly test: readonly Example[];
}

/** For each congestion control of the test sessions, their rows and the sessions to learn from. */
function pairUp({ train, test }: Split): { rows: number[]; examples: Example[] }[] {
  const known = splitByAlgorithm(train).map((examples) => ({
    congestionControl: examples[0]!.congestionControl,
    examples,
  }));
  return [...rowsByAlgorithm(test)].map(([name, rows]) => ({ rows, examples: chooseAlgorithm(known, name).examples }));
}

/** Throws here what a trial would throw on another thread, where an error loses its class. */
export function checkTrials(train: readonly Example[], test: readonly Example[]): void {
  for (const { examples } of pairUp({ train, test })) lessonsOf(examples, 1);
}

/** Learns as `fitThroughput` does, and predicts each test session's bits a second. */
export function runTrial(split: Split, learning: Learning): Float64Array {
  const predictions = new Float64Array(split.test.length);
  for (const { rows, examples } of pairUp(split)) {
    const regressor = fitOfSession(lessonsOf(examples, learning.seed), learning, false);
    const sessions = rows.map((row) => split.test[row]!);
    predictRegressor(regressor, sessions).forEach(({ value }, at) => (predictions[rows[at]!] = value));
  }
  return predictions;
}
