import { setTimeout as sleep } from "node:timers/promises";
import { stateFolder, type Inventory } from "../../inventory/inventory.ts";
import { lockResources, ResourceBusy } from "../../locks/lock-resources.ts";

const RESOURCE = "The calendar";

/** Takes the resources' locks, unless somebody has one of them. */
export function tryLock(inventory: Inventory, resources: readonly string[]): Disposable | ResourceBusy {
  try {
    return lockResources(stateFolder(inventory), resources, "checking the bookings");
  } catch (error) {
    if (error instanceof ResourceBusy) return error;
    throw error;
  }
}

export const tryLockCalendar = (inventory: Inventory): Disposable | ResourceBusy => tryLock(inventory, [RESOURCE]);

/** Whoever holds this lock may check the bookings and add to them, as one step. A kill lets go. */
export async function lockCalendar(inventory: Inventory, patienceSeconds = 60): Promise<Disposable> {
  const untilMs = performance.now() + patienceSeconds * 1000;
  for (let waitMs = 2; ; waitMs = Math.min(2 * waitMs, 100)) {
    const lock = tryLockCalendar(inventory);
    if (!(lock instanceof ResourceBusy)) return lock;
    if (performance.now() > untilMs) throw lock;
    await sleep(waitMs * (0.5 + Math.random()));
  }
}
