import { setTimeout as sleep } from "node:timers/promises";
import { stateFolder, type Inventory } from "../../inventory/inventory.ts";
import { lockResources, ResourceBusy } from "../../locks/lock-resources.ts";

export const CALENDAR = "The calendar";

/** Takes the resources' locks, unless somebody has one of them. */
function tryLock(inventory: Inventory, resources: readonly string[]): Disposable | ResourceBusy {
  try {
    return lockResources(stateFolder(inventory), resources, "checking the bookings");
  } catch (error) {
    if (error instanceof ResourceBusy) return error;
    throw error;
  }
}

export function isUnlocked(inventory: Inventory, resources: readonly string[]): boolean {
  const lock = tryLock(inventory, resources);
  if (lock instanceof ResourceBusy) return false;
  lock[Symbol.dispose]();
  return true;
}

export const tryLockCalendar = (inventory: Inventory): Disposable | ResourceBusy => tryLock(inventory, [CALENDAR]);

/**
 * Whoever holds this lock may check the bookings and add to them, as one step. A kill lets go. It waits in a queue of
 * any length, but only so long for one holder.
 */
export async function lockCalendar(inventory: Inventory, patienceSeconds = 60): Promise<Disposable> {
  let [holder, sinceMs] = ["", 0];
  for (let waitMs = 2; ; waitMs = Math.min(2 * waitMs, 100)) {
    const lock = tryLockCalendar(inventory);
    if (!(lock instanceof ResourceBusy)) return lock;
    if (lock.message !== holder) [holder, sinceMs] = [lock.message, performance.now()];
    if (performance.now() - sinceMs > patienceSeconds * 1000) throw lock;
    await sleep(waitMs * (0.5 + Math.random()));
  }
}
