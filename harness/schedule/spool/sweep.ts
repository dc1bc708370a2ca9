import { rmSync } from "node:fs";
import type { Inventory } from "../../inventory/inventory.ts";
import { hasEnded, type Booking } from "./booking.ts";
import { manualSocket } from "./places.ts";
import { isAlive } from "./presence.ts";
import { closeBooking } from "./spool.ts";

/** Whether nothing more will come of a booking that is still open. */
export function isSpent({ request, status, filedMs }: Booking, nowMs: number): boolean {
  if (status) return hasEnded(status) && status.told === true;
  if (request.kind === "manual") return request.state !== "running" || !isAlive(request.pid, filedMs);
  return request.slots.at(-1)!.endMs <= nowMs;
}

/** Closes those of the spent bookings that this user may, and returns the bookings that are not spent. */
export function sweep(inventory: Inventory, open: readonly Booking[]): Booking[] {
  const nowMs = Date.now();
  return open.filter((booking) => {
    if (!isSpent(booking, nowMs)) return true;
    try {
      closeBooking(inventory, booking.request.id);
      if (booking.request.kind === "manual") rmSync(manualSocket(inventory, booking.request.id), { force: true });
    } catch {
      // It holds no time, and its owner or the service will come by.
    }
    return false;
  });
}
