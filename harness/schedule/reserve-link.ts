import { readInventory, findLink, linkResources } from "../inventory/inventory.ts";
import { InputError } from "../records/input-error.ts";
import { firstClash } from "./calendar/claims.ts";
import { conflict } from "./calendar/conflict.ts";
import { parseDuration } from "./calendar/times.ts";
import { askedMs, fileRequest, type Booked } from "./file-request.ts";
import { BOOKING_VERSION, MAX_BOOKED_SECONDS } from "./spool/booking.ts";
import type { ScheduleOptions } from "./spool/places.ts";

export interface ReserveOptions extends ScheduleOptions {
  /** May be left out when the inventory has only one. */
  readonly link?: string | undefined;
  /** Text without a zone is local time. By default, now. */
  readonly at?: string | Date | undefined;
  /** Seconds, or text such as `1h30m`. */
  readonly duration: number | string;
  /** What it is for, as others see it in the list. */
  readonly note?: string | undefined;
}

/** Books everything that a link uses for work by hand. */
export async function reserveLink(options: ReserveOptions): Promise<Booked> {
  const { at = "now", duration, note = "" } = options;
  const seconds = typeof duration === "string" ? parseDuration(duration) : duration;
  if (!(seconds >= 1 && seconds <= MAX_BOOKED_SECONDS)) {
    throw new InputError(`A reservation must last from 1 s to 366 days, got ${duration}.`);
  }
  if (note.length > 200) throw new InputError(`A note may be at most 200 characters long, got ${note.length}.`);
  const startMs = askedMs(at);
  const slot = { startMs, endMs: startMs + Math.round(seconds * 1000) };
  const inventory = readInventory(options.inventory);
  const link = findLink(inventory, options.link);
  const resources = linkResources(inventory, link);
  return fileRequest(inventory, resources, (rivals, id) => {
    const clash = firstClash(rivals, slot);
    const wish = { need: { seconds, leastSeconds: seconds }, fromMs: startMs };
    if (clash) throw conflict(clash, { rivals, resources, wish });
    return { version: BOOKING_VERSION, id, kind: "reservation", name: note, link: link.name, resources, slots: [slot] };
  });
}
