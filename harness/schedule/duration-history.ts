import { createHash } from "node:crypto";
import { z } from "zod";
import { expectedSeconds } from "../campaign/duration.ts";
import type { Plan } from "../campaign/plan.ts";
import { linkResources, stateFolder, type Inventory, type Link } from "../inventory/inventory.ts";
import { sharedFolder } from "../locks/state-folder.ts";
import { ownUid } from "../locks/user-name.ts";
import type { Cell } from "../records/cell.ts";
import type { RunListener } from "../records/events.ts";
import { namesIn, readOwnedFile, writeOwnedFile } from "./spool/owned-file.ts";
import { SHARED, sharedPath } from "./spool/places.ts";

const VERSION = 1;
/** Past these counts, older times fade, so that the forecast follows a link that changes. */
const [REMEMBERED_CELLS, REMEMBERED_OPENINGS] = [200, 5];
const FORGOTTEN_AFTER_MS = 180 * 86_400_000;

const secondsSchema = z.number().min(0).max(1e9);
const tallySchema = z.object({
  count: z.number().min(0).max(REMEMBERED_CELLS),
  priorSeconds: secondsSchema,
  seconds: secondsSchema,
});
/** What some cells were expected to take before anything was known of the link, and what they took. */
export type Tally = Readonly<z.infer<typeof tallySchema>>;

const historySchema = z.object({ version: z.literal(VERSION), tallies: z.record(z.string(), tallySchema) });

/** Tallies by class of cell, and under OPENING the time from a run's start to its first cell. */
export type History = ReadonlyMap<string, Tally>;
export const OPENING = "opening";

/** Cells of one class have the same workload, decade of loss, and octave of expected time. */
export function cellClass(cell: Cell, priorSeconds: number): string {
  const percent = cell.condition?.loss.percent ?? 0;
  const decade = percent > 0 ? Math.round(Math.log10(percent)) : "none";
  return `${cell.workload.kind} ${decade} ${Math.round(Math.log2(priorSeconds))}`;
}

function add(history: Map<string, Tally>, name: string, more: Tally, most = Infinity): void {
  const { count = 0, priorSeconds = 0, seconds = 0 } = history.get(name) ?? {};
  const kept = Math.min(1, most / (count + more.count));
  history.set(name, {
    count: Math.min(most, count + more.count),
    priorSeconds: kept * (priorSeconds + more.priorSeconds),
    seconds: kept * (seconds + more.seconds),
  });
}

/** A link is known by what it is made of, since its name differs between inventories. */
function linkKey(inventory: Inventory, link: Link): string {
  const parts = [link.emulator.driver, ...linkResources(inventory, link).sort()];
  return createHash("sha256").update(parts.join("\n")).digest("hex").slice(0, 16);
}

function readFiles(inventory: Inventory, wanted: (name: string) => boolean): Map<string, Tally> {
  const history = new Map<string, Tally>();
  for (const name of namesIn(sharedPath(inventory, "durations")).filter(wanted)) {
    try {
      const found = readOwnedFile(sharedPath(inventory, "durations", name), historySchema);
      if (!found || !name.endsWith(`.${found.stats.uid}.json`)) continue;
      if (Date.now() - found.stats.mtimeMs > FORGOTTEN_AFTER_MS) continue;
      for (const [key, tally] of Object.entries(found.value.tallies)) add(history, key, tally);
    } catch {
      // A damaged file costs only what it knew; its owner's next run replaces it.
    }
  }
  return history;
}

/** What every user's runs have shown of the plan's links. Nothing, to one who may not read the state folder. */
export function readHistory({ inventory, links }: Plan): History {
  const keys = links.map((link) => linkKey(inventory, link));
  try {
    return readFiles(inventory, (name) => keys.some((key) => name.startsWith(key)));
  } catch {
    return new Map();
  }
}

function saveHistory(inventory: Inventory, link: Link, learnt: History): void {
  const name = `${linkKey(inventory, link)}.${ownUid()}.json`;
  const history = readFiles(inventory, (each) => each === name);
  for (const [key, tally] of learnt) add(history, key, tally, key === OPENING ? REMEMBERED_OPENINGS : REMEMBERED_CELLS);
  sharedFolder(stateFolder(inventory), SHARED.durations);
  const value = { version: VERSION, tallies: Object.fromEntries(history) };
  writeOwnedFile(sharedPath(inventory, "durations", name), value, { durable: false });
}

/** Listens to a run, and adds its times to its links' history when it ends. */
export function learnDurations({ inventory, links, cells }: Plan, notice: (message: string) => void): RunListener {
  const cellsById = new Map(cells.map((cell) => [cell.id, cell]));
  const learnt = new Map(links.map(({ name }) => [name, new Map<string, Tally>()]));
  let beganMs: number | undefined;
  return (event) => {
    if (event.type === "run-started") beganMs = performance.now();
    if (event.type === "cell-started" && beganMs !== undefined) {
      const seconds = (performance.now() - beganMs) / 1000 / links.length;
      for (const history of learnt.values()) add(history, OPENING, { count: 1, priorSeconds: 0, seconds });
      beganMs = undefined;
    }
    // A broken host says nothing of later runs; an attempt that must be repeated is time that they will spend too.
    if (event.type === "attempt-finished" && event.attempt.observation.kind !== "failed") {
      const { cell, link, wallSeconds, verdict } = event.attempt;
      const prior = expectedSeconds(cellsById.get(cell)!);
      const count = verdict.valid ? 1 : 0;
      const tally = { count, priorSeconds: count * prior, seconds: wallSeconds };
      add(learnt.get(link)!, cellClass(cellsById.get(cell)!, prior), tally);
    }
    if (event.type !== "run-finished") return;
    try {
      for (const link of links)
        if (learnt.get(link.name)!.size > 0) saveHistory(inventory, link, learnt.get(link.name)!);
    } catch (error) {
      notice(`Later plans won't learn from this run. ${(error as Error).message}`);
    }
  };
}
