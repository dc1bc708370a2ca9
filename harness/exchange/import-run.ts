import { basename } from "node:path";
import type { Attempt } from "../records/attempt.ts";
import { MAX_CELLS } from "../records/campaign.ts";
import { makeCell, type Cell } from "../records/cell.ts";
import type { ImportedWorkload, TimeKind } from "../records/imported.ts";
import { InputError } from "../records/input-error.ts";
import { defaultRunFolder } from "../store/run-folder.ts";
import { openRun } from "../store/write-run.ts";
import { parseTable, TABLE_LIMITS } from "../tables/read-table.ts";
import { readTextFile } from "../tables/text-file.ts";
import { parseBenchmarkOutput } from "./benchmark-output.ts";
import { TABLE_COLUMNS, tableCells, type ImportedCell } from "./table-cells.ts";

export interface ImportOptions {
  /** The new run's folder; by default runs/FILE-imported. */
  readonly out?: string | undefined;
  /** What the link was, for a file that does not say. */
  readonly rttMs?: number | undefined;
  readonly lossPercent?: number | undefined;
  readonly distribution?: string | undefined;
}

export interface ImportResult {
  readonly folder: string;
  readonly cells: number;
  readonly repeats: number;
  readonly timeKinds: readonly TimeKind[];
  /** What was left out, and why. */
  readonly notes: readonly string[];
}

function readCells(file: string): { cells: ImportedCell[]; notes: readonly string[] } {
  const text = readTextFile(file, TABLE_LIMITS.mebibytes);
  const output = parseBenchmarkOutput(text, file);
  if (!output) return { cells: tableCells(parseTable(text, file, TABLE_COLUMNS)), notes: [] };
  const cells = output.means.map(({ timeKind, messageBytes, seconds, calls }): ImportedCell => ({
    workload: { kind: "imported", timeKind, messageBytes },
    observation: { kind: "imported", repeats: [{ seconds, censored: false, calls }] },
  }));
  return { cells, notes: output.notes };
}

function withStatedLink(workload: ImportedWorkload, options: ImportOptions, file: string): ImportedWorkload {
  const stated = <T>(column: string, found: T | undefined, given: T | undefined): T | undefined => {
    if (found === undefined || given === undefined || found === given) return found ?? given;
    throw new InputError(`${file}: its ${column} is ${String(found)}, so it can't be imported as ${String(given)}.`);
  };
  return {
    ...workload,
    rttMs: stated("rtt_ms", workload.rttMs, options.rttMs),
    lossPercent: stated("loss_percent", workload.lossPercent, options.lossPercent),
    distribution: stated("distribution", workload.distribution, options.distribution?.toLowerCase()),
  };
}

/** Makes a run of a CSV table, or of the output of Intel MPI Benchmarks or osu_latency. */
export async function importRun(file: string, options: ImportOptions = {}): Promise<ImportResult> {
  const { rttMs = 0, lossPercent = 0 } = options;
  if (!(rttMs >= 0 && rttMs < Infinity && lossPercent >= 0 && lossPercent <= 100)) {
    throw new InputError(`Expected an RTT of at least 0 and a loss from 0 to 100, got ${rttMs} and ${lossPercent}.`);
  }
  const { cells: found, notes } = readCells(file);
  if (found.length > MAX_CELLS)
    throw new InputError(`${file}: expected at most ${MAX_CELLS} cells, got ${found.length}.`);
  const replicates = new Map<string, number>();
  const cells = found.map((each): Cell => {
    const workload = withStatedLink(each.workload, options, file);
    const key = JSON.stringify(workload);
    return makeCell({ workload, replicate: replicates.set(key, (replicates.get(key) ?? 0) + 1).get(key)! }, 0);
  });
  const startedAt = new Date().toISOString();
  const attempts = found.map(({ observation, link = "imported" }, index): Attempt => {
    const verdict = { valid: true, faults: [] };
    return { cell: cells[index]!.id, attempt: 1, link, startedAt, wallSeconds: 0, observation, verdict };
  });

  const source = basename(file);
  const name = source.replace(/(?<=.)(\.\w+)(\.gz)?$/, "");
  const folder = options.out ?? defaultRunFolder(name, "imported");
  using store = await openRun(folder, { name, origin: "imported", source, cells });
  const stored = new Map(store.found.attempts.map(({ cell, observation }) => [cell, JSON.stringify(observation)]));
  if (attempts.some(({ cell, observation }) => stored.has(cell) && stored.get(cell) !== JSON.stringify(observation))) {
    throw new InputError(`${folder} holds other times from an earlier import. Choose another folder with --out.`);
  }
  attempts.forEach((attempt, index) => {
    const progress = { total: cells.length, valid: index + 1, invalid: 0, secondsLeft: 0 };
    if (!stored.has(attempt.cell)) store.record({ type: "attempt-finished", attempt, progress });
  });
  return {
    folder,
    cells: cells.length,
    repeats: found.reduce((sum, { observation }) => sum + observation.repeats.length, 0),
    timeKinds: [...new Set(found.map(({ workload }) => workload.timeKind))],
    notes,
  };
}
