import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import { type Example, fitLinkModel } from "../../estimators/link/link-model.ts";
import { fitTimeModel } from "../../estimators/link/time-model.ts";
import type { RunOptions, RunResult } from "../campaign/run-campaign.ts";
import { blaming } from "../estimation/source.ts";
import { type CampaignSource, readCampaign } from "../inventory/read-campaign.ts";
import { InputError } from "../records/input-error.ts";
import { measureCampaign } from "../schedule/measure-campaign.ts";
import { cellResults, readRun, type Run } from "../store/read-run.ts";
import { repeatRows } from "../store/rows.ts";
import { saveLinkModel, saveTimeModel } from "./model-file.ts";
import { hostSetting } from "./host-setting.ts";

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
  /** What the model estimates from. */
  readonly reads: "probes" | "execution times";
  readonly links: number;
}

/** Each valid site-pair cell whose condition is known. */
export function examplesOf(run: Run): Example[] {
  return cellResults(run).flatMap(({ cell: { condition }, valid }) => {
    if (!condition || valid?.observation.kind !== "site-pair") return [];
    const { trace, reading } = valid.observation;
    const rttMs = Math.max(condition.rttMs, reading.baseRttMs);
    return { trace, rttMs, lossPercent: condition.loss.percent, ...hostSetting(run.manifest, valid) };
  });
}

function calibrateTimes(run: Run, out: string): Calibration {
  const rows = repeatRows(run).filter(
    (row) => row.time_kind === "call" && row.rtt_ms !== undefined && row.loss_percent !== undefined,
  );
  const sizes = new Set(rows.map((row) => row.message_bytes));
  if (rows.length === 0)
    throw new InputError(
      `${run.folder}: expected valid site-pair or sendrecv cells with a known RTT and loss, got none.`,
    );
  if (sizes.size > 1 || sizes.has(undefined))
    throw new InputError(
      `${run.folder}: expected calls of one stated message size, got ${[...sizes].join(", ") || "none"}.`,
    );
  const calls = rows.map(({ seconds, cell, ...row }) => ({
    seconds,
    cell,
    rttMs: row.rtt_ms!,
    lossPercent: row.loss_percent!,
  }));
  saveTimeModel(
    out,
    blaming(run.folder, () => fitTimeModel(calls, rows[0]!.message_bytes!)),
  );
  return { model: out, run: run.folder, reads: "execution times", links: new Set(rows.map(({ cell }) => cell)).size };
}

/** Trains on a run that is already measured: the probe's model, or from Sendrecv cells the paper's estimators. */
export function calibrateFromRun(nameOrPath: string, out: string): Calibration {
  const run = readRun(nameOrPath);
  const examples = examplesOf(run);
  if (examples.length === 0) return calibrateTimes(run, out);
  saveLinkModel(
    out,
    blaming(run.folder, () => fitLinkModel(examples)),
  );
  return { model: out, run: run.folder, reads: "probes", links: examples.length };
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
  const { out, run } = options;
  const campaign = trainingCampaign(options);
  try {
    accessSync(dirname(out), constants.W_OK);
  } catch {
    throw new InputError(`${out}: expected a model's place in a folder that can be written to.`);
  }
  const result = await measureCampaign(campaign, { ...options, out: run });
  return result.state === "complete" ? { ...result, calibration: calibrateFromRun(result.folder, out) } : result;
}
