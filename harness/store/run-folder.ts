import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../records/input-error.ts";
import { shippedPath } from "../records/shipped.ts";

export const MANIFEST_FILE = "manifest.json";
export const LOG_FILE = "attempts.jsonl";

const holdsRun = (folder: string): boolean => existsSync(join(folder, MANIFEST_FILE));

const shippedRun = (name: string): string | undefined =>
  /^[\w-]+$/.test(name) && holdsRun(shippedPath(`runs/${name}`)) ? shippedPath(`runs/${name}`) : undefined;

/** Whether this is a run's folder or a shipped run's name. What is at the path wins over a shipped name. */
export const isRun = (nameOrPath: string): boolean =>
  existsSync(nameOrPath) ? holdsRun(nameOrPath) : shippedRun(nameOrPath) !== undefined;

export function findRun(nameOrPath: string): string {
  if (!isRun(nameOrPath)) {
    const found = existsSync(nameOrPath) ? `no ${MANIFEST_FILE} there` : "nothing there";
    throw new InputError(`${nameOrPath}: expected a run's folder or a shipped run such as paper, found ${found}.`);
  }
  return existsSync(nameOrPath) ? nameOrPath : shippedRun(nameOrPath)!;
}

/** Where a run goes without --out. The suffix keeps it off the shipped runs, in a clone too. */
export function defaultRunFolder(name: string, suffix: string): string {
  const plain = (text: string): string =>
    text
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join("-")
      .slice(0, 50) ?? "run";
  return join("runs", `${plain(name)}-${plain(suffix)}`);
}
