import { z } from "zod";
import type { AlgorithmModel } from "../../estimators/throughput/algorithm-model.ts";
import { featureCount } from "../../estimators/throughput/features.ts";
import { FEATURE_SETS, type FeatureSet } from "../../estimators/throughput/session.ts";
import { type ModelFile, parseModelFile, readModelFile } from "../estimation/load-model.ts";
import { modelSchema } from "../estimation/model-schema.ts";
import { saveModelFile } from "../estimation/save-model.ts";
import { shippedPath } from "../records/shipped.ts";

export interface ThroughputModel {
  /** A learner's name, or `default`. */
  readonly method: string;
  readonly features: FeatureSet;
  /** One for each congestion control in the training data. */
  readonly algorithms: readonly AlgorithmModel[];
}

const KIND = "throughput";

function regressorSchema(features: FeatureSet, form: "plain" | "relative") {
  const width = featureCount(features, form);
  const model = modelSchema(width);
  return z.object({
    features: z.literal(features),
    baseline: form === "plain" ? z.undefined().optional() : z.enum(["pftk", "capped-pftk", "ceiling"]),
    model,
    ranges: z.array(z.object({ least: z.number(), most: z.number() })).length(width),
    leastBps: z.number().positive(),
    uncertainty: z.object({ errorSize: model, leastErrorSize: z.number(), below: z.number(), above: z.number() }),
  });
}

function algorithmSchema({ method, features }: Omit<ThroughputModel, "algorithms">): z.ZodType<AlgorithmModel> {
  const coverage = z.object({ least: z.number(), median: z.number(), most: z.number() });
  const ofPath = regressorSchema(features === "base" ? "base" : "timeouts", "relative");
  const timeouts = z.object({ estimator: modelSchema(featureCount("base", "relative")), whenKnown: ofPath });
  return z.object({
    congestionControl: z.string().optional(),
    sessions: z.int(),
    covered: z.object({
      rttSeconds: coverage,
      lossFraction: coverage,
      mssBytes: coverage,
      capacityBps: coverage.optional(),
      windowBytes: coverage.optional(),
      throughputBps: coverage,
      durationSeconds: coverage.optional(),
    }),
    ofSession: regressorSchema(features, method === "default" ? "relative" : "plain"),
    ofPath,
    timeouts: features === "base" ? z.undefined().optional() : timeouts,
  });
}

export function throughputModelIn(file: ModelFile): ThroughputModel {
  const head = parseModelFile(file, KIND, z.object({ method: z.string(), features: z.enum(FEATURE_SETS) }));
  return { ...head, ...parseModelFile(file, KIND, z.object({ algorithms: z.array(algorithmSchema(head)).min(1) })) };
}

/** Reads a model that `throughput fit` saved. */
export const loadThroughputModel = (path: string): ThroughputModel => throughputModelIn(readModelFile(path));

export const saveThroughputModel = (path: string, model: ThroughputModel): void => saveModelFile(path, KIND, model);

const LINUX = "models/throughput-linux.json.gz";
const SHIPPED_FILES = new Map([
  ["cubic", LINUX],
  ["bbr", LINUX],
  ["reno", LINUX],
  ["newreno", "models/throughput-newreno.json.gz"],
]);
export const SHIPPED_ALGORITHMS = [...SHIPPED_FILES.keys()];
const loaded = new Map<string, ThroughputModel>();

/** The shipped model that knows a congestion control, read once. */
export function shippedModel(congestionControl: string): ThroughputModel | undefined {
  const file = SHIPPED_FILES.get(congestionControl);
  if (file && !loaded.has(file)) loaded.set(file, loadThroughputModel(shippedPath(file)));
  return file === undefined ? undefined : loaded.get(file);
}
