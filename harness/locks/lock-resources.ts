import { closeSync, constants, fchmodSync, fstatSync, ftruncateSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { tryLockFile } from "./lock-file.ts";
import { sharedFolder } from "./state-folder.ts";
import { userName } from "./user-name.ts";

const { O_CREAT, O_EXCL, O_NOFOLLOW, O_RDWR } = constants;

export class ResourceBusy extends Error {
  override readonly name = "ResourceBusy";
  constructor(
    readonly resource: string,
    holder: string,
  ) {
    super(`${resource} is in use by ${holder || "another mpiwan"}.`);
  }
}

/** Linux refuses O_CREAT on another user's file in a sticky folder, so making and opening are separate steps. */
function openShared(file: string): number {
  try {
    const made = openSync(file, O_RDWR | O_CREAT | O_EXCL);
    fchmodSync(made, 0o666);
    return made;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    return openSync(file, O_RDWR | O_NOFOLLOW);
  }
}

/** Locks all of these hosts and emulator ports against every user, or none of them. A kill lets go. */
export function lockResources(stateDir: string, resources: readonly string[], purpose: string): Disposable {
  const held: number[] = [];
  const release = (): void => held.splice(0).forEach((descriptor) => closeSync(descriptor));
  try {
    for (const resource of [...new Set(resources)].sort()) {
      const file = join(sharedFolder(stateDir, "locks"), `${encodeURIComponent(resource)}.lock`);
      const descriptor = openShared(file);
      held.push(descriptor);
      const stats = fstatSync(descriptor);
      if (!stats.isFile() || stats.nlink !== 1) throw new Error(`${file} is not a plain lock file. Remove it.`);
      if (!tryLockFile(descriptor)) throw new ResourceBusy(resource, readFileSync(descriptor, "utf8").slice(0, 300));
      ftruncateSync(descriptor);
      writeSync(descriptor, `${userName()} (process ${process.pid}, ${purpose}, since ${new Date().toISOString()})`);
    }
  } catch (error) {
    release();
    throw error;
  }
  return { [Symbol.dispose]: release };
}
