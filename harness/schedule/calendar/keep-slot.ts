import type { Inventory } from "../../inventory/inventory.ts";
import { ResourceBusy } from "../../locks/lock-resources.ts";
import type { Booking, Slot } from "../spool/booking.ts";
import { tryLockCalendar } from "./calendar-lock.ts";
import { firstClash } from "./claims.ts";
import { describeClaim } from "./conflict.ts";
import { nextWindow, type Recurrence } from "./recurrence.ts";

const LOCK_TRIES = 200;
const LOCK_WAIT_MS = 5;

/** A run in progress, and the time that it holds. */
export interface Tenancy extends Pick<Recurrence, "window" | "timeZone"> {
  readonly inventory: Inventory;
  readonly resources: readonly string[];
  /** The first is the present one. */
  readonly slots: readonly Slot[];
  /** Reads the bookings that it must not run into. */
  readonly rivals: () => readonly Booking[];
  readonly save: (slots: Slot[]) => void;
}

/** The orchestrator asks between two cells and can't await, so this waits in place. Holders need milliseconds. */
function lockBriefly(inventory: Inventory): Disposable | ResourceBusy {
  for (let tries = 1; ; tries++) {
    const lock = tryLockCalendar(inventory);
    if (!(lock instanceof ResourceBusy) || tries === LOCK_TRIES) return lock;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOCK_WAIT_MS);
  }
}

/**
 * Makes the present slot last for the next `neededSeconds`, and if it has to grow, up to `wantedSeconds`. Returns
 * the reason if it can't.
 */
export function keepSlot(tenancy: Tenancy, neededSeconds: number, wantedSeconds: number): string | undefined {
  const nowMs = Date.now();
  const [present, ...later] = tenancy.slots as [Slot, ...Slot[]];
  const neededMs = nowMs + Math.ceil(neededSeconds * 1000);
  if (neededMs <= present.endMs) return undefined;
  const window = nextWindow(tenancy, nowMs);
  if (window.startMs > nowMs || window.endMs < neededMs) return `The window ${tenancy.window} is closing.`;

  const lock = lockBriefly(tenancy.inventory);
  if (lock instanceof ResourceBusy) return lock.message;
  using _lock = lock;
  const wantedMs = Math.min(window.endMs, Math.max(neededMs, nowMs + Math.ceil(wantedSeconds * 1000)));
  const clash = firstClash(tenancy.rivals(), { startMs: Math.max(nowMs, present.endMs), endMs: wantedMs });
  if (clash && clash.startMs < neededMs) return describeClaim(clash, tenancy.resources);
  const endMs = clash?.startMs ?? wantedMs;
  tenancy.save([{ ...present, endMs }, ...later.filter(({ startMs }) => startMs >= endMs)]);
  return undefined;
}
