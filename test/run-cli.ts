import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";

export const CLI = fileURLToPath(new URL("../dist/harness/cli/main.js", import.meta.url));

/** Runs the built command line; a failure is a result, not an exception. */
export const mpiwan = (args, options = {}) => execa(process.execPath, [CLI, ...args], { reject: false, ...options });

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "mpiwan-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
