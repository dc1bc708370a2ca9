import { setTimeout as sleep } from "node:timers/promises";
import { readInventory, type Inventory } from "../inventory/inventory.ts";
import { ownUid, userName } from "../locks/user-name.ts";
import { InputError } from "../records/input-error.ts";
import { viewOf, type BookingView } from "./booking-view.ts";
import { lockCalendar } from "./calendar/calendar-lock.ts";
import type { Booking } from "./spool/booking.ts";
import type { ScheduleOptions } from "./spool/places.ts";
import { isServiceUp } from "./spool/presence.ts";
import { closeBooking, findBooking } from "./spool/spool.ts";

const STOP_PATIENCE_MS = 120_000;

function close(inventory: Inventory, booking: Booking): void {
  const { request, uid } = booking;
  const { ended, state } = viewOf(inventory, booking, true);
  if (ended) throw new InputError(`Booking ${request.id} has already ended: it is ${state}.`);
  if (ownUid() !== uid && ownUid() !== 0) {
    throw new Error(`Booking ${request.id} is ${userName(uid)}'s. Only its owner or root can cancel it.`);
  }
  if (request.kind === "manual") {
    throw new InputError(`${request.id} is a manual run. Stop it with Ctrl-C, or with: kill ${request.pid}`);
  }
  closeBooking(inventory, request.id);
}

/** Frees a booking's time. If its campaign is running, resolves once that has stopped and the link is restored. */
export async function cancelBooking(id: string, options: ScheduleOptions = {}): Promise<BookingView> {
  const inventory = readInventory(options.inventory);
  findBooking(inventory, id);
  {
    // With the lock, the service can't be half way through starting it.
    using _lock = await lockCalendar(inventory);
    close(inventory, findBooking(inventory, id));
  }
  for (const untilMs = performance.now() + STOP_PATIENCE_MS; ; await sleep(50)) {
    const booking = findBooking(inventory, id);
    if (booking.status?.state !== "running" || !isServiceUp(inventory)) return viewOf(inventory, booking, true);
    if (performance.now() > untilMs)
      throw new Error(`Booking ${id} is cancelled, but its campaign has not stopped yet.`);
  }
}
