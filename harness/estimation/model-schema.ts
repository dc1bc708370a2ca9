import { z } from "zod";
import { inputWidth } from "../../estimators/regression/encoding.ts";
import type { Model } from "../../estimators/regression/model.ts";
import type { Pipeline } from "../../estimators/regression/pipeline.ts";
import type { Tree } from "../../estimators/regression/trees/tree.ts";

const doubles = z.instanceof(Float64Array).refine((values) => values.every(Number.isFinite), "expected finite numbers");
const scale = z.object({ knee: z.number().min(0), centre: z.number(), spread: z.number().min(0) });
const scaling = z.object({ features: z.array(scale), target: scale });
const expansion = { scaling, gamma: z.number().positive(), bias: z.number(), centres: doubles, weights: doubles };
const tree = z.object({ feature: z.instanceof(Uint16Array), value: doubles, left: z.instanceof(Int32Array) });

const singleModel = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("linear"), intercept: z.number(), slopes: doubles }),
  z.object({ kind: z.literal("trees"), base: z.number(), weight: z.number(), trees: z.array(tree) }),
  z.object({ kind: z.literal("svm"), ...expansion }),
  z.object({
    kind: z.literal("gpr"),
    ...expansion,
    signalVariance: z.number().min(0),
    noiseVariance: z.number().min(0),
    logLikelihood: z.number(),
    priorFactor: doubles,
    posteriorFactor: doubles,
  }),
  z.object({ kind: z.literal("mlp"), scaling, weights: doubles }),
]);

const anyModel = z.discriminatedUnion("kind", [
  singleModel,
  z.object({ kind: z.literal("fused"), members: z.array(singleModel), fuser: singleModel }),
]);

/** Children come after their parent, so that every walk ends. */
const treeFits = ({ feature, value, left }: Tree, width: number): boolean =>
  left.length > 0 &&
  feature.length === left.length &&
  value.length === left.length &&
  left.every((child, node) => child === 0 || (child > node && child + 1 < left.length && feature[node]! < width));

/** Whether a model's arrays agree with each other and with the number of features. */
function modelFits(model: Model, width: number): boolean {
  if (model.kind === "linear") return model.slopes.length === width;
  if (model.kind === "trees") return model.trees.every((each) => treeFits(each, width));
  if (model.kind === "fused")
    return model.members.every((member) => modelFits(member, width)) && modelFits(model.fuser, model.members.length);
  const count = model.weights.length;
  if (model.scaling.features.length !== width) return false;
  if (model.kind === "mlp") return count % (width + 2) === 1;
  if (count % 2 !== 0 || model.centres.length !== count * width) return false;
  if (model.kind === "svm") return true;
  const { length } = model.priorFactor;
  return model.posteriorFactor.length === length && [count + 1, count - 1].includes((2 * length) / count);
}

const MISFIT = "expected arrays that agree with the model's features";

/** A model of `width` features. */
export const modelSchema = (width: number): z.ZodType<Model> =>
  anyModel.refine((model) => modelFits(model, width), MISFIT);

const intervalsSchema = z.array(z.object({ upTo: z.number(), below: z.number(), above: z.number() })).min(1);

const input = z.union([
  z.object({ name: z.string(), labels: z.array(z.string()).min(1) }),
  z.object({ name: z.string(), log: z.boolean(), least: z.number(), most: z.number() }),
]);

export const pipelineSchema: z.ZodType<Pipeline> = z
  .object({
    method: z.string(),
    rows: z.int().positive(),
    inputs: z.array(input).min(1),
    target: z.object({ name: z.string(), log: z.boolean(), offset: z.string().optional() }),
    model: anyModel,
    intervals: intervalsSchema.optional(),
  })
  .refine(
    ({ inputs, model }) =>
      modelFits(
        model,
        inputs.reduce((total, each) => total + inputWidth(each), 0),
      ),
    MISFIT,
  );
