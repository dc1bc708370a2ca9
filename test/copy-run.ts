import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readRun } from "../harness/store/read-run.ts";
import { scratchFolder } from "./run-cli.ts";

/**
 * A copy of a recorded run in a scratch folder, with only the cells that `keep` accepts.
 * `edit` may change the copy's manifest and attempts in place; an attempt that is a string is written as it is.
 */
export function copyRun({ from = "paper", keep = (_cell) => true, edit = (_run) => {} } = {}) {
  const run = readRun(from);
  const cells = run.manifest.cells.filter(keep);
  const ids = new Set(cells.map(({ id }) => id));
  const copy = { manifest: { ...run.manifest, cells }, attempts: run.attempts.filter(({ cell }) => ids.has(cell)) };
  edit(copy);
  const folder = join(scratchFolder(), "run");
  mkdirSync(folder);
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(copy.manifest));
  const lines = copy.attempts.map((attempt) => `${typeof attempt === "string" ? attempt : JSON.stringify(attempt)}\n`);
  writeFileSync(join(folder, "attempts.jsonl"), lines.join(""));
  return folder;
}

/** Twelve of the paper's cells. */
export const isInSmallGrid = ({ condition: { rttMs, loss } }) =>
  loss.distribution === "poisson" && [11, 93, 183, 366].includes(rttMs) && loss.percent !== 1;

/** Makes a copy into a run of another workload that has not measured anything yet. */
export const asWorkload = (kind) => (run) => {
  run.manifest.cells = run.manifest.cells.map((cell) => ({ ...cell, workload: { kind, budgetSeconds: 5 } }));
  run.attempts = [];
};
