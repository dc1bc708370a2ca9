import { z } from "zod";
import type { LinkModel } from "../../estimators/link/link-model.ts";
import type { TimeModel } from "../../estimators/link/time-model.ts";
import { METHODS } from "../../estimators/regression/method.ts";
import { parseModelFile, readModelFile } from "../estimation/load-model.ts";
import { modelSchema, pipelineSchema } from "../estimation/model-schema.ts";
import { saveModelFile } from "../estimation/save-model.ts";
import { shippedPath } from "../records/shipped.ts";

const [LINK_KIND, TIME_KIND] = ["site-pair", "site-pair-times"];
const MEMBERS = METHODS["gpr-f"].members.length;

const fusedPipeline = pipelineSchema.refine(
  ({ model }) => model.kind === "fused" && model.members.length === MEMBERS,
  "expected a fuser of the five learners",
);
const fused = z.object({ gprFused: fusedPipeline, linearFuser: modelSchema(MEMBERS) });
const lossEstimator = fused.extend({ trust: z.number().min(0).max(1), stretch: z.number().min(1) });

const linkModelSchema: z.ZodType<LinkModel> = z.object({
  links: z.int().positive(),
  covers: z.object({
    congestionControls: z.array(z.string()),
    mpis: z.array(z.string()),
    mtus: z.array(z.number()),
    mostRttMs: z.number(),
    mostLossPercent: z.number(),
  }),
  rtt: fused,
  loss: z.object({ counters: lossEstimator, timing: lossEstimator }),
});

const timeModelSchema: z.ZodType<TimeModel> = z.object({
  rttMs: fused,
  lossPercent: fused,
  messageBytes: z.number(),
  mostSeconds: z.number(),
});

export const saveLinkModel = (path: string, model: LinkModel): void => saveModelFile(path, LINK_KIND, model);
export const saveTimeModel = (path: string, model: TimeModel): void => saveModelFile(path, TIME_KIND, model);

export interface Models {
  /** For a probe. */
  link(): LinkModel;
  /** For execution times. */
  times(): TimeModel;
}

/** The model in a file made by `calibrate`, or else the shipped ones. Each is checked when it is first needed. */
export function openModels(path?: string): Models {
  const file = path === undefined ? undefined : readModelFile(path);
  const lazily = <T>(kind: string, schema: z.ZodType<T>): (() => T) => {
    let model: T | undefined;
    return () => (model ??= parseModelFile(file ?? readModelFile(shippedPath(`models/${kind}.json.gz`)), kind, schema));
  };
  return { link: lazily(LINK_KIND, linkModelSchema), times: lazily(TIME_KIND, timeModelSchema) };
}
