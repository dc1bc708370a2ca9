import * as fs from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Attempt } from "../records/attempt.ts";
import type { RunEvent } from "../records/events.ts";
import { InputError } from "../records/input-error.ts";
import { RUN_FORMAT, RUN_VERSION, type Manifest } from "../records/manifest.ts";
import { readRun, type Run } from "./read-run.ts";
import { LOG_FILE, MANIFEST_FILE } from "./run-folder.ts";

export type NewRun = Pick<Manifest, "name" | "origin" | "source" | "campaign" | "cells">;

export interface RunWriter extends Disposable {
  /** The run as it was found: empty, unless this is a resume. */
  readonly found: Run;
  /** Stores what the event carries. A measured attempt is on disk when this returns. */
  readonly record: (event: RunEvent) => void;
}

const DRAFT_FILE = `${MANIFEST_FILE}.new`;

/** Replaces the manifest in one step, so that a kill leaves the old one or the new one. */
function writeManifest(folder: string, { cells, ...rest }: Manifest): void {
  const head = JSON.stringify(rest, undefined, 2).slice(0, -"\n}".length);
  const text = `${head},\n  "cells": [\n${cells.map((cell) => `    ${JSON.stringify(cell)}`).join(",\n")}\n  ]\n}\n`;
  fs.writeFileSync(join(folder, DRAFT_FILE), text, { flush: true });
  fs.renameSync(join(folder, DRAFT_FILE), join(folder, MANIFEST_FILE));
}

const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

/** Names and notes may be edited between resumes; what is measured may not. */
const identity = ({ origin, source, cells }: NewRun): unknown =>
  asStored({ origin, source, cells: cells.toSorted((a, b) => (a.id < b.id ? -1 : 1)) });

/** The run that `folder` holds, if any. Refuses a folder that holds anything but this run. */
export function findResumable(folder: string, run: NewRun): Run | undefined {
  if (!fs.existsSync(folder)) return undefined;
  if (!fs.statSync(folder).isDirectory()) throw new InputError(`${folder}: expected a run's folder, found a file.`);
  const entries = fs.readdirSync(folder);
  if (!entries.includes(MANIFEST_FILE)) {
    const isEmptyLog = (name: string): boolean => name === LOG_FILE && fs.statSync(join(folder, name)).size === 0;
    if (entries.every((name) => name === DRAFT_FILE || isEmptyLog(name))) return undefined;
    throw new InputError(`${folder} holds other files and no run. Choose another folder with --out.`);
  }
  const found = readRun(folder);
  if (!isDeepStrictEqual(identity(found.manifest), identity(run))) {
    const { name, origin, cells } = found.manifest;
    throw new InputError(
      `${folder} holds another campaign ("${name}", ${origin}, ${cells.length} cells): its cells, seed or origin ` +
        "differ. Choose another folder with --out.",
    );
  }
  return found;
}

/** A record that a kill cut short was never reported, so it goes; one that only lacks its newline stays. */
function mendLastRecord(file: string, log: number): void {
  const bytes = fs.readFileSync(file);
  const whole = bytes.lastIndexOf("\n") + 1;
  if (whole === bytes.length) return;
  try {
    JSON.parse(bytes.toString("utf8", whole));
  } catch {
    return fs.truncateSync(file, whole);
  }
  fs.writeFileSync(log, "\n");
}

async function lockLog(folder: string, log: number): Promise<void> {
  const { tryLockFile } = await import("../locks/lock-file.ts");
  if (!tryLockFile(log)) throw new Error(`Another mpiwan is writing to ${folder}.`);
}

function writing<T>(folder: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw new Error(`Can't write to ${folder}: ${(error as Error).message}. Finished cells are kept.`, {
      cause: error,
    });
  }
}

/** Opens a run's folder for writing, making it or resuming it. */
export async function openRun(folder: string, run: NewRun): Promise<RunWriter> {
  findResumable(folder, run);
  const logFile = join(folder, LOG_FILE);
  const log = writing(folder, () => {
    fs.mkdirSync(folder, { recursive: true });
    return fs.openSync(logFile, "a");
  });
  // A replay or an import can be made again, so it needs neither the lock's native module nor a flush a record.
  const measured = run.origin === "measured";
  try {
    if (measured) await lockLog(folder, log);
    writing(folder, () => mendLastRecord(logFile, log));
    const createdAt = new Date().toISOString();
    const fresh: Manifest = { format: RUN_FORMAT, version: RUN_VERSION, ...run, createdAt, links: [] };
    const resumed = findResumable(folder, run);
    if (!resumed) writing(folder, () => writeManifest(folder, fresh));
    const found = resumed ?? { folder, manifest: fresh, attempts: [], damage: [] };
    let { manifest } = found;

    const append = (attempt: Attempt): void => {
      const { size } = fs.fstatSync(log);
      try {
        fs.writeFileSync(log, `${JSON.stringify(attempt)}\n`);
        if (measured) fs.fdatasyncSync(log);
      } catch (error) {
        // On a full disk, half a record would spoil the next one too.
        fs.truncateSync(logFile, size);
        throw error;
      }
    };
    const record = (event: RunEvent): void => {
      if (event.type === "attempt-finished") append(event.attempt);
      if (event.type === "link-opened" && !manifest.links.some((each) => isDeepStrictEqual(each, event.record))) {
        manifest = { ...manifest, links: [...manifest.links, event.record] };
        writeManifest(folder, manifest);
      }
    };
    return {
      found,
      record: (event) => writing(folder, () => record(event)),
      [Symbol.dispose]: () => fs.closeSync(log),
    };
  } catch (error) {
    fs.closeSync(log);
    throw error;
  }
}
