import { parseBenchmarkOutput } from "../exchange/benchmark-output.ts";
import { readRun, type Run } from "../store/read-run.ts";
import { repeatRows } from "../store/rows.ts";
import { isRun } from "../store/run-folder.ts";
import { TABLE_LIMITS } from "../tables/read-table.ts";
import { readTextFile } from "../tables/text-file.ts";
import type { Estimate } from "./estimate.ts";
import { estimateFromLoopMeans } from "./from-loop-means.ts";
import { estimateCells, type ModelOptions, type RunEstimates } from "./from-run.ts";
import { estimateFromTimes } from "./from-times.ts";
import { openModels } from "./model-file.ts";
import { parseTimes } from "./read-times.ts";
import { isStoredProbe } from "./store-probe.ts";

function estimateFromFile(path: string, { model }: ModelOptions): Estimate {
  const text = readTextFile(path, TABLE_LIMITS.mebibytes);
  const output = parseBenchmarkOutput(text, path);
  if (!output) return estimateFromTimes(openModels(model).times(), parseTimes(text, path));
  const estimate = estimateFromLoopMeans(output.means);
  return { ...estimate, notes: [...estimate.notes, ...output.notes] };
}

/** An imported benchmark has a cell for each message size, all of one link. A table may hold the means of many links. */
function loopMeansOfOneLink(run: Run): { messageBytes: number; seconds: number }[] {
  const rows = repeatRows(run);
  if (rows.some((row) => row.time_kind === "call")) return [];
  const links = new Set(rows.map((row) => JSON.stringify([row.link, row.rtt_ms, row.loss_percent, row.distribution])));
  if (links.size > 1) return [];
  return rows.map(({ message_bytes: messageBytes = Infinity, seconds }) => ({ messageBytes, seconds }));
}

/** Estimates from a stored probe, a campaign's run (an estimate a cell), a list of times or a benchmark's output. */
export function estimateFrom(nameOrPath: string, options: ModelOptions = {}): Estimate | RunEstimates {
  if (!isRun(nameOrPath)) return estimateFromFile(nameOrPath, options);
  const run = readRun(nameOrPath);
  const means = loopMeansOfOneLink(run);
  if (means.length > 0) return estimateFromLoopMeans(means);
  const estimates = estimateCells(run, options);
  if (!isStoredProbe(run.manifest)) return estimates;
  const { cell: _cell, label: _label, condition: _condition, ...estimate } = estimates.cells[0]!;
  return estimate;
}
