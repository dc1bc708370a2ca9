import type { Inventory } from "../inventory/inventory.ts";
import { ownUid } from "../locks/user-name.ts";
import { firstClash, rivalsFor } from "./calendar/claims.ts";
import { conflict } from "./calendar/conflict.ts";
import { readSpool } from "./spool/spool.ts";

/**
 * For work that is too short to be booked itself. Someone who has reserved a link holds no lock on it, so only the
 * calendar knows of them. Throws `BookingConflict` if another user has any of these resources in the coming seconds.
 */
export function refuseIfBooked(inventory: Inventory, resources: readonly string[], seconds: number): void {
  if (!inventory.stateDir) return;
  const rivals = rivalsFor(resources, readSpool(inventory).open).filter(({ uid }) => uid !== ownUid());
  const fromMs = Date.now();
  const clash = firstClash(rivals, { startMs: fromMs, endMs: fromMs + seconds * 1000 });
  if (clash) throw conflict(clash, { rivals, resources, wish: { need: { seconds, leastSeconds: seconds }, fromMs } });
}
