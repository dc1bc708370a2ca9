import { setTimeout as sleep } from "node:timers/promises";
import type { Inventory } from "../../inventory/inventory.ts";
import { viewOf, type BookingView } from "../booking-view.ts";
import { listBookings } from "../list-bookings.ts";
import { serviceSocket } from "../spool/places.ts";
import { isServiceUp } from "../spool/presence.ts";
import { findBooking } from "../spool/spool.ts";
import type { LiveEvent } from "./messages.ts";
import { subscribe } from "./subscribe.ts";

const POLL_MS = 250;

const find = (inventory: Inventory, id: string): BookingView =>
  viewOf(inventory, findBooking(inventory, id), isServiceUp(inventory));

function readAgain(inventory: Inventory, last: BookingView): BookingView {
  try {
    return find(inventory, last.id);
  } catch {
    // Its owner has deleted the file.
    return { ...last, state: "cancelled", ended: true };
  }
}

/** Bookings come from the spool, which is right while the service is down too; their runs' events from the sockets. */
export async function watchFolder(
  inventory: Inventory,
  id: string | undefined,
  hear: (event: LiveEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const readOpen = (): readonly BookingView[] => listBookings({ inventory, past: 0 }).bookings;
  let known = id === undefined ? readOpen() : [find(inventory, id)];
  hear({ type: "state", bookings: [...known] });
  const hearRun = (event: LiveEvent): void => {
    if (event.type !== "state" && event.type !== "booking") hear(event);
  };
  // Without ZeroMQ, or without leave to use a socket, the spool still shows progress.
  using subscription = await subscribe(hearRun).catch(() => undefined);
  while (!signal.aborted) {
    subscription?.follow([`ipc://${serviceSocket(inventory)}`, ...known.flatMap(({ events }) => events ?? [])]);
    await sleep(POLL_MS);
    const before = new Map(known.map((booking) => [booking.id, JSON.stringify(booking)]));
    const open = id === undefined ? readOpen() : [];
    const openIds = new Set(open.map((booking) => booking.id));
    const others = known.filter((booking) => !booking.ended && !openIds.has(booking.id));
    known = [...others.map((booking) => readAgain(inventory, booking)), ...open];
    for (const booking of known) {
      if (before.get(booking.id) !== JSON.stringify(booking)) hear({ type: "booking", id: booking.id, booking });
    }
  }
}
