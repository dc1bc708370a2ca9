import { type Columns, encode, encodeNumbers } from "../regression/encoding.ts";
import { METHODS } from "../regression/method.ts";
import { learner, type Model } from "../regression/model.ts";
import { fitPipeline, type Pipeline, type PipelineOptions, predictRow, type Row } from "../regression/pipeline.ts";
import type { FusedModel } from "../fusion/stacking.ts";
import { outOfFold } from "../validation/out-of-fold.ts";

/** The paper's five learners under both of its fusers, which share them. */
export interface FusedEstimator {
  readonly gprFused: Pipeline;
  readonly linearFused: Pipeline;
}

export type FusedOptions = Omit<PipelineOptions, "method">;

const FOLDS = 5;

export const fitFused = (columns: Columns, options: FusedOptions): FusedEstimator => ({
  gprFused: fitPipeline(columns, { ...options, method: METHODS["gpr-f"] }),
  linearFused: fitPipeline(columns, { ...options, method: METHODS["lr-f"], intervals: false }),
});

/** The correction to the offset that each row needs, and the one that GPR-F gives when fitted without that row. */
export function heldOutCorrections(
  estimator: FusedEstimator,
  columns: Columns,
): Record<"needed" | "given", Float64Array> {
  const { inputs, target } = estimator.gprFused;
  const offsets = encodeNumbers(columns, target.offset!, target.log);
  const needed = encodeNumbers(columns, target.name, target.log).map((value, row) => value - offsets[row]!);
  const training = { features: encode(inputs, columns), target: needed, seed: 1 };
  return { needed, given: outOfFold(learner, METHODS["gpr-f"], training, FOLDS) };
}

/** Each learner's and each fuser's estimate, by the method's name. */
export function memberEstimates({ gprFused, linearFused }: FusedEstimator, row: Row): Record<string, number> {
  const by = (model: Model): number => predictRow({ ...gprFused, model }, row).value;
  const { members } = gprFused.model as FusedModel;
  return {
    ...Object.fromEntries(METHODS["gpr-f"].members.map(({ name }, index) => [name, by(members[index]!)])),
    "lr-f": by(linearFused.model),
    "gpr-f": by(gprFused.model),
  };
}
