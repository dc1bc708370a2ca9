import { readRun } from "../store/read-run.ts";
import { isRun } from "../store/run-folder.ts";
import { numberColumn } from "../tables/columns.ts";
import { parseTable, TABLE_LIMITS } from "../tables/read-table.ts";
import { readTextFile } from "../tables/text-file.ts";
import type { Estimate } from "./estimate.ts";
import { estimateCells, type ModelOptions, type RunEstimates } from "./from-run.ts";
import { estimateFromTimes } from "./from-times.ts";
import { isStoredProbe } from "./store-probe.ts";

function readTimes(text: string, path: string): number[] {
  return [...numberColumn(parseTable(text, path, ["seconds"]), "seconds", { least: 0 })];
}

/** Estimates from a stored probe, a campaign's run (an estimate a cell), a list of times or a benchmark's output. */
export function estimateFrom(nameOrPath: string, options: ModelOptions = {}): Estimate | RunEstimates {
  if (!isRun(nameOrPath))
    return estimateFromTimes(readTimes(readTextFile(nameOrPath, TABLE_LIMITS.mebibytes), nameOrPath));
  const run = readRun(nameOrPath);
  const estimates = estimateCells(run, options);
  if (!isStoredProbe(run.manifest)) return estimates;
  const { cell: _cell, condition: _condition, ...estimate } = estimates.cells[0]!;
  return estimate;
}
