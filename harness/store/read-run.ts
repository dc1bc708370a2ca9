import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { z } from "zod";
import { attemptSchema, type Attempt } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import { InputError } from "../records/input-error.ts";
import { manifestSchema, RUN_VERSION, type Manifest } from "../records/manifest.ts";
import { findRun, LOG_FILE, MANIFEST_FILE } from "./run-folder.ts";

export { isRun } from "./run-folder.ts";

const MAX_FILE_BYTES = 2 ** 30;
const NEWLINE = 0x0a;

export interface Run {
  readonly folder: string;
  readonly manifest: Manifest;
  /** Every attempt, valid or not, in the log's order. */
  readonly attempts: readonly Attempt[];
  /** One message for each record that could not be read, naming its line. Show these to the user. */
  readonly damage: readonly string[];
}

export interface CellResult {
  readonly cell: Cell;
  readonly attempts: readonly Attempt[];
  /** The attempt that counts: the first valid one. */
  readonly valid: Attempt | undefined;
}

function readBytes(file: string): Buffer {
  if (statSync(file).size > MAX_FILE_BYTES) throw new InputError(`${file}: a run's file may be at most 1 GiB.`);
  const bytes = readFileSync(file);
  return file.endsWith(".gz") ? gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES }) : bytes;
}

function parseRecord<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Error(`${error.issues[0]!.path.join(".") || "record"}: ${error.issues[0]!.message}`);
  return data;
}

function readManifest(folder: string): Manifest {
  const file = join(folder, MANIFEST_FILE);
  try {
    const value = JSON.parse(new TextDecoder().decode(readBytes(file))) as { version?: number } | null;
    if ((value?.version ?? 0) > RUN_VERSION) throw new Error(`its format, ${value?.version}, needs a newer mpiwan`);
    return parseRecord(manifestSchema, value);
  } catch (error) {
    throw new InputError(`${file}: can't read this run's manifest (${(error as Error).message}).`);
  }
}

function readLog(file: string, cells: readonly Cell[]): Pick<Run, "attempts" | "damage"> {
  const bytes = readBytes(file);
  const kinds = new Map(cells.map((cell) => [cell.id, cell.workload.kind]));
  const attempts: Attempt[] = [];
  const damage: string[] = [];
  const decoder = new TextDecoder();
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline < 0 ? bytes.length : newline;
    const text = decoder.decode(bytes.subarray(start, end));
    start = end + 1;
    if (text.trim() === "") continue;
    try {
      const attempt = parseRecord(attemptSchema, JSON.parse(text));
      const { kind } = attempt.observation;
      if (!kinds.has(attempt.cell) || (kind !== "failed" && kind !== kinds.get(attempt.cell))) {
        throw new Error(`the manifest has no ${kind} cell ${attempt.cell}`);
      }
      attempts.push(attempt);
    } catch (error) {
      const cause = newline < 0 ? "it is cut short, or still being written" : (error as Error).message;
      damage.push(`${file}:${line}: skipped a record that can't be read (${cause}).`);
    }
  }
  return { attempts, damage };
}

/** Reads a run's folder, or a shipped run by name. It may be in progress, and its log may be gzipped. */
export function readRun(nameOrPath: string): Run {
  const folder = findRun(nameOrPath);
  const manifest = readManifest(folder);
  const logs = [`${LOG_FILE}.gz`, LOG_FILE].map((name) => join(folder, name)).filter((file) => existsSync(file));
  const parts = logs.map((file) => readLog(file, manifest.cells));
  return {
    folder,
    manifest,
    attempts: parts.flatMap((part) => part.attempts),
    damage: parts.flatMap((part) => part.damage),
  };
}

/** Every cell of the run with its attempts, in the manifest's order. */
export function cellResults(run: Pick<Run, "manifest" | "attempts">): CellResult[] {
  const byCell = new Map(run.manifest.cells.map((cell) => [cell.id, [] as Attempt[]]));
  for (const attempt of run.attempts) byCell.get(attempt.cell)!.push(attempt);
  return run.manifest.cells.map((cell) => {
    const attempts = byCell.get(cell.id)!;
    return { cell, attempts, valid: attempts.find((attempt) => attempt.verdict.valid) };
  });
}
