import { chmodSync, existsSync, lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";

/** A folder under `stateDir` in which every user may make files, and remove only their own. */
export function sharedFolder(stateDir: string, name: string): string {
  const folder = join(stateDir, name);
  try {
    if (!existsSync(folder) && mkdirSync(folder, { recursive: true })) chmodSync(folder, 0o1777);
  } catch (error) {
    throw new Error(`Can't make ${folder}: ${(error as Error).message}. As root, run: install -d -m 1777 ${folder}`, {
      cause: error,
    });
  }
  if (!lstatSync(folder).isDirectory()) throw new Error(`${folder} must be a folder, not a file or a link.`);
  return folder;
}
