import { type Columns, encode, encodeNumbers } from "../regression/encoding.ts";
import { METHODS } from "../regression/method.ts";
import { learner, type Model } from "../regression/model.ts";
import { fitPipeline, type Pipeline, type PipelineOptions, predictRow, type Row } from "../regression/pipeline.ts";
import type { FusedModel } from "../fusion/stacking.ts";
import type { SingleModel } from "../regression/single.ts";
import { outOfFold } from "../validation/out-of-fold.ts";

/** The paper's five learners under both of its fusers, which share them. */
export interface FusedEstimator {
  readonly gprFused: Pipeline;
  /** LR-F's line through the same members' outputs. */
  readonly linearFuser: Model;
}

export type FusedOptions = Omit<PipelineOptions, "method">;

const FOLDS = 5;

/** A Gaussian process's mean is a kernel expansion, as an SVM is. The rest serves its variance, and is most of its size. */
function meanOnly(model: SingleModel): SingleModel {
  if (model.kind !== "gpr") return model;
  const { scaling, gamma, bias, centres, weights } = model;
  return { kind: "svm", scaling, gamma, bias, centres, weights };
}

export function fitFused(columns: Columns, options: FusedOptions): FusedEstimator {
  // The same seed gives the same members, so only one set of them is kept.
  const linear = fitPipeline(columns, { ...options, method: METHODS["lr-f"], intervals: false });
  const pipeline = fitPipeline(columns, { ...options, method: METHODS["gpr-f"] });
  const { members, fuser } = pipeline.model as FusedModel;
  return {
    gprFused: { ...pipeline, model: { kind: "fused", members: members.map(meanOnly), fuser: meanOnly(fuser) } },
    linearFuser: (linear.model as FusedModel).fuser,
  };
}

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
export function memberEstimates({ gprFused, linearFuser }: FusedEstimator, row: Row): Record<string, number> {
  const by = (model: Model): number => predictRow({ ...gprFused, model }, row).value;
  const { members } = gprFused.model as FusedModel;
  return {
    ...Object.fromEntries(METHODS["gpr-f"].members.map(({ name }, index) => [name, by(members[index]!)])),
    "lr-f": by({ kind: "fused", members, fuser: linearFuser as SingleModel }),
    "gpr-f": by(gprFused.model),
  };
}
