import { readInventory } from "../../inventory/inventory.ts";
import { InputError } from "../../records/input-error.ts";
import type { BookingView } from "../booking-view.ts";
import type { ScheduleOptions } from "../spool/places.ts";
import type { LiveEvent } from "./messages.ts";
import { watchEndpoint } from "./watch-endpoint.ts";
import { watchFolder } from "./watch-folder.ts";

export interface WatchOptions extends ScheduleOptions {
  /** Follow this booking alone, until it ends. */
  readonly id?: string | undefined;
  /** Listen here and read no state folder. TCP takes MPIWAN_SERVER_KEY, MPIWAN_PUBLIC_KEY and MPIWAN_SECRET_KEY. */
  readonly endpoint?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Hears the present `state` first. */
  readonly onEvent: (event: LiveEvent) => void;
}

/** Reports the present state and then all that happens. With an id, resolves to that booking when it has ended. */
export async function watchBookings(options: WatchOptions): Promise<BookingView | undefined> {
  const { endpoint, onEvent } = options;
  const id = options.id?.trim().toLowerCase();
  const over = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, over.signal]) : over.signal;
  let followed: BookingView | undefined;
  const hear = (event: LiveEvent): void => {
    if (id === undefined) return onEvent(event);
    if (over.signal.aborted || (event.type !== "state" && event.id !== id)) return;
    if (event.type === "state") followed = event.bookings.find((booking) => booking.id === id);
    if (event.type === "booking") followed = event.booking;
    if (followed) onEvent(event.type === "state" ? { ...event, bookings: [followed] } : event);
    if (!followed || followed.ended) over.abort();
  };
  await (endpoint === undefined
    ? watchFolder(readInventory(options.inventory), id, hear, signal)
    : watchEndpoint(endpoint, hear, signal));
  if (over.signal.aborted && !followed) throw new InputError(`No open booking has the id "${options.id}".`);
  return over.signal.aborted ? followed : undefined;
}
