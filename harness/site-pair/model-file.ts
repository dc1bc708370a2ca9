import { z } from "zod";
import type { LinkModel } from "../../estimators/link/link-model.ts";
import { METHODS } from "../../estimators/regression/method.ts";
import { parseModelFile, readModelFile } from "../estimation/load-model.ts";
import { pipelineSchema } from "../estimation/model-schema.ts";
import { saveModelFile } from "../estimation/save-model.ts";
import { shippedPath } from "../records/shipped.ts";

const KIND = "site-pair";

const fusedPipeline = pipelineSchema.refine(
  ({ model }) => model.kind === "fused" && model.members.length === METHODS["gpr-f"].members.length,
  "expected a fuser of the five learners",
);
const fused = z.object({ gprFused: fusedPipeline, linearFused: fusedPipeline });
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

export const saveLinkModel = (path: string, model: LinkModel): void => saveModelFile(path, KIND, model);

/** A model made by `calibrate`; by default the shipped one. */
export const loadLinkModel = (path = shippedPath("models/site-pair.json.gz")): LinkModel =>
  parseModelFile(readModelFile(path), KIND, linkModelSchema);
