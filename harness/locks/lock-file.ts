import { createRequire } from "node:module";

interface NativeLocks {
  tryLock(descriptor: number): boolean;
}

/** Takes the kernel's lock on a file open for writing. Closing it, or dying, lets go. */
export function tryLockFile(descriptor: number): boolean {
  // Loaded here, so that commands that take no lock work without the native module.
  const native = createRequire(import.meta.url)("fs-native-extensions") as NativeLocks;
  return native.tryLock(descriptor);
}
