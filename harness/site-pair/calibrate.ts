import { accessSync, constants } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { type Example, fitLinkModel, type LinkModel } from "../../estimators/link/link-model.ts";
import { runCampaign, type RunOptions, type RunResult } from "../campaign/run-campaign.ts";
import { blaming } from "../estimation/source.ts";
import { type CampaignSource, readCampaign } from "../inventory/read-campaign.ts";
import { InputError } from "../records/input-error.ts";
import { cellResults, readRun, type Run } from "../store/read-run.ts";
import { saveLinkModel } from "./model-file.ts";
import { settingOf } from "./setting.ts";

/** A probe's 16 ranks take a tenth of a core. */
const LANES_PER_CORE = 6;
const LEAST_CELLS = 40;

export interface CalibrateOptions extends Omit<RunOptions, "out"> {
  /** The model's file. */
  readonly out: string;
  /** A campaign of site-pair cells; by default the shipped `calibration`. */
  readonly campaign?: CampaignSource | undefined;
  /** In place of the campaign's own number of cells, seconds a cell and congestion controls. */
  readonly cells?: number | undefined;
  readonly budgetSeconds?: number | undefined;
  readonly congestionControls?: readonly string[] | undefined;
  /** The training run's folder; by default runs/CAMPAIGN-LINK. A folder that holds this campaign is resumed. */
  readonly run?: string | undefined;
}

export interface Calibration {
  readonly model: string;
  readonly run: string;
  readonly links: number;
  readonly covers: LinkModel["covers"];
}

/** Each valid site-pair cell whose condition is known. */
export function examplesOf(run: Run): Example[] {
  return cellResults(run).flatMap(({ cell: { condition }, valid }) => {
    if (!condition || valid?.observation.kind !== "site-pair") return [];
    const { trace, reading } = valid.observation;
    const rttMs = Math.max(condition.rttMs, reading.baseRttMs);
    return { trace, rttMs, lossPercent: condition.loss.percent, ...settingOf(run.manifest, valid) };
  });
}

/** Trains the site-pair model on a run that is already measured, and saves it. */
export function calibrateFromRun(nameOrPath: string, out: string): Calibration {
  const run = readRun(nameOrPath);
  const examples = examplesOf(run);
  if (examples.length === 0)
    throw new InputError(`${run.folder}: expected valid site-pair cells with a known RTT and loss, got none.`);
  const model = blaming(run.folder, () => fitLinkModel(examples));
  saveLinkModel(out, model);
  return { model: out, run: run.folder, links: model.links, covers: model.covers };
}

function trainingCampaign({ campaign = "calibration", cells, budgetSeconds, congestionControls }: CalibrateOptions) {
  const read = readCampaign(campaign);
  if (read.workload !== "site-pair" || !read.rttMs)
    throw new InputError(`Campaign "${read.name}" can't calibrate: expected "workload: site-pair" and an rttMs.`);
  if (cells !== undefined && cells < LEAST_CELLS)
    throw new InputError(`A calibration needs at least ${LEAST_CELLS} cells, got ${cells}.`);
  return {
    ...read,
    sample: cells ?? read.sample,
    cellBudgetSeconds: budgetSeconds ?? read.cellBudgetSeconds,
    congestionControl: congestionControls ? [...congestionControls] : read.congestionControl,
  };
}

/** Measures a space-filling campaign and trains the site-pair model on it. An unfinished run gives no model. */
export async function calibrate(options: CalibrateOptions): Promise<RunResult & { calibration?: Calibration }> {
  const { out, run, lanes = LANES_PER_CORE * availableParallelism() } = options;
  const campaign = trainingCampaign(options);
  try {
    accessSync(dirname(out), constants.W_OK);
  } catch {
    throw new InputError(`${out}: expected a model's place in a folder that can be written to.`);
  }
  const result = await runCampaign(campaign, { ...options, lanes: Math.min(lanes, 128), out: run });
  return result.state === "complete" ? { ...result, calibration: calibrateFromRun(result.folder, out) } : result;
}
