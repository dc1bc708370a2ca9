import { readInventory } from "../inventory/inventory.ts";
import { viewOf, type BookingView } from "./booking-view.ts";
import type { ScheduleOptions } from "./spool/places.ts";
import { isServiceUp } from "./spool/presence.ts";
import { readSpool } from "./spool/spool.ts";

export interface ListOptions extends ScheduleOptions {
  /** How many of the bookings that ended last to include; by default 100. */
  readonly past?: number | undefined;
}

export interface Schedule {
  readonly service: "up" | "down";
  /** Those that have ended, and then the others in order of start. */
  readonly bookings: readonly BookingView[];
  /** One message for each file in the spool that is no booking. */
  readonly problems: readonly string[];
}

/** Who has what and when. Writes nothing. */
export function listBookings(options: ListOptions = {}): Schedule {
  const { past = 100 } = options;
  const inventory = readInventory(options.inventory);
  const up = isServiceUp(inventory);
  const { open, closed, problems } = readSpool(inventory, { closed: past });
  const views = [...closed.toReversed(), ...open].map((booking) => viewOf(inventory, booking, up));
  const coming = views.filter(({ ended }) => !ended).sort((a, b) => Date.parse(a.start) - Date.parse(b.start));
  const over = views.filter(({ ended }) => ended);
  return {
    service: up ? "up" : "down",
    bookings: [...over.slice(Math.max(0, over.length - past)), ...coming],
    problems,
  };
}
