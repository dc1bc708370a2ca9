import { fitMembers, predictMembers } from "../fusion/stacking.ts";
import { type Matrix, matrixFromColumns } from "../linalg/matrix.ts";
import { mean } from "../linalg/statistics.ts";
import type { Training } from "../regression/learner.ts";
import { METHODS } from "../regression/method.ts";
import { single } from "../regression/single.ts";

/** The methods of Rao et al., in the order of their tables. */
export const MEMBERS = ["eot", "gpr", "lr", "rt", "svm"] as const;
export const FUSERS = ["lr-f", "gpr-f"] as const;
export const PAPER_METHODS = [...MEMBERS, ...FUSERS] as const;
export type PaperMethod = (typeof PAPER_METHODS)[number];

/** `mean` is the baseline: the mean of the training rows. */
export type PredictionsByMethod = Readonly<Record<PaperMethod | "mean", Float64Array>>;

export interface FoldTask {
  readonly training: Training;
  readonly test: Matrix;
}

/** One outer fold of a nested cross-validation. Both fusers and the members' own results share the members' fits. */
export function predictFold({ training, test }: FoldTask): PredictionsByMethod {
  const { members, outputs } = fitMembers(
    { ...METHODS["lr-f"], members: MEMBERS.map((name) => METHODS[name]) },
    training,
  );
  const predictions = predictMembers(members, test);
  const fuserInput = matrixFromColumns(predictions);
  return Object.fromEntries([
    ...MEMBERS.map((name, index) => [name, predictions[index]]),
    ...FUSERS.map((name) => [name, single.predict(single.fit(METHODS[name].fuser, outputs), fuserInput)]),
    ["mean", new Float64Array(test.rows).fill(mean(training.target))],
  ]) as PredictionsByMethod;
}
