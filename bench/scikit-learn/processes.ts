import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shippedPath } from "../../harness/records/shipped.ts";

/** Runs a program that prints JSON, and times the whole process. */
function timed<T>(program: string, words: readonly string[]): { seconds: number; result: T } {
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: "1" };
  const start = performance.now();
  const output = execFileSync(program, words, { encoding: "utf8", env, stdio: "pipe" });
  return { seconds: (performance.now() - start) / 1000, result: JSON.parse(output) as T };
}

export const timeOurs = <T>(...words: string[]) =>
  timed<T>(process.execPath, [shippedPath("dist/harness/cli/main.js"), ...words, "--json"]);

export const timePeer = <T>(script: string, ...words: string[]) =>
  timed<T>(shippedPath(".peers/bin/python"), [shippedPath(`bench/scikit-learn/${script}`), ...words]);

export async function inScratchFolder(work: (folder: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "mpiwan-bench-"));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Equal accuracy: an error at most this many times the peer's. */
export const ERROR_ALLOWANCE = 1.03;
