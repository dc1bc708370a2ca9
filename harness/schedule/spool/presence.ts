import { rmSync, utimesSync } from "node:fs";
import { z } from "zod";
import type { Inventory } from "../../inventory/inventory.ts";
import { BOOKING_VERSION } from "./booking.ts";
import { errorCode, readOwnedFile, writeOwnedFile } from "./owned-file.ts";
import { servicePath } from "./places.ts";

const SILENCE_MS = 60_000;

const presenceSchema = z.object({ version: z.literal(BOOKING_VERSION), pid: z.int32().min(1) });
const presenceFile = (inventory: Inventory): string => servicePath(inventory, "presence.json");

/** After a reboot another process may have the id, so one that is alive also touches its file now and then. */
export function isAlive(pid: number, touchedMs: number): boolean {
  if (Date.now() - touchedMs > SILENCE_MS) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

export function isServiceUp(inventory: Inventory): boolean {
  try {
    const found = readOwnedFile(presenceFile(inventory), presenceSchema);
    return found !== undefined && isAlive(found.value.pid, found.stats.mtimeMs);
  } catch {
    return false;
  }
}

/** Tells every user that this process is the service, for as long as it keeps beating. */
export function announceService(inventory: Inventory): Disposable & { beat(): void } {
  const file = presenceFile(inventory);
  writeOwnedFile(file, { version: BOOKING_VERSION, pid: process.pid });
  return {
    beat: () => utimesSync(file, new Date(), new Date()),
    [Symbol.dispose]: () => rmSync(file, { force: true }),
  };
}
