import type { Inventory } from "../inventory/inventory.ts";
import { ownUid } from "../locks/user-name.ts";
import { firstClash, rivalsFor } from "./calendar/claims.ts";
import { conflict } from "./calendar/conflict.ts";
import type { Booking } from "./spool/booking.ts";
import { readSpool } from "./spool/spool.ts";

/** One's own bookings are no obstacle: a reservation is made for just this. */
export const othersBookings = (resources: readonly string[], open: readonly Booking[]): Booking[] =>
  rivalsFor(resources, open).filter(({ uid }) => uid !== ownUid());

/** Throws `BookingConflict` if a rival has any of the seconds from `fromMs` on. */
export function refuseClash(
  rivals: readonly Booking[],
  { resources, fromMs, seconds }: { resources: readonly string[]; fromMs: number; seconds: number },
  advice?: string,
): void {
  const clash = firstClash(rivals, { startMs: fromMs, endMs: fromMs + seconds * 1000 });
  const wish = { need: { seconds, leastSeconds: seconds }, fromMs };
  if (clash) throw conflict(clash, { rivals, resources, wish }, advice);
}

/**
 * For work that is too short to be booked itself. Someone who has reserved a link holds no lock on it, so only the
 * calendar knows of them.
 */
export function refuseIfBooked(inventory: Inventory, resources: readonly string[], seconds: number): void {
  if (!inventory.stateDir) return;
  refuseClash(othersBookings(resources, readSpool(inventory).open), { resources, fromMs: Date.now(), seconds });
}
