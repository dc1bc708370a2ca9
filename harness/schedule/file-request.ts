import { statSync } from "node:fs";
import { stateFolder, type Inventory } from "../inventory/inventory.ts";
import { ownUid, userName } from "../locks/user-name.ts";
import { InputError } from "../records/input-error.ts";
import { viewOf, type BookingView } from "./booking-view.ts";
import { lockCalendar } from "./calendar/calendar-lock.ts";
import { rivalsFor } from "./calendar/claims.ts";
import { formatTime, parseTime } from "./calendar/times.ts";
import type { Booking, Request } from "./spool/booking.ts";
import { servicePath, sharedPath } from "./spool/places.ts";
import { isServiceUp } from "./spool/presence.ts";
import { asBooking, newId, readSpool, writeRequest } from "./spool/spool.ts";
import { sweep } from "./spool/sweep.ts";

const MAX_OPEN_BOOKINGS = 1000;
/** A time that was the present when it was typed. */
const GRACE_MS = 60_000;

export interface Booked extends BookingView {
  /** A campaign starts only while the service is up. */
  readonly service: "up" | "down";
  readonly warnings: readonly string[];
}

/** The instant that `--at` means. */
export function askedMs(at: string | Date): number {
  const nowMs = Date.now();
  const instantMs = parseTime(typeof at === "string" ? at : (at.toJSON() ?? "an invalid date"), nowMs);
  if (instantMs < nowMs - GRACE_MS)
    throw new InputError(`${formatTime(instantMs)} has passed; it is ${formatTime(nowMs)}.`);
  return instantMs;
}

/** A sticky folder's owner may remove anything in it. */
function spoolWarnings(inventory: Inventory): string[] {
  const owner = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.uid;
  const folder = sharedPath(inventory, "spool");
  const uid = owner(folder);
  if ([0, ownUid(), owner(stateFolder(inventory)), owner(servicePath(inventory))].includes(uid)) return [];
  return [`${folder} belongs to ${userName(uid)}, who could remove this booking. As root, run: chown root ${folder}`];
}

/** Checks and books in one step: `draft` sees every booking on these resources, and throws if there is no room. */
export async function fileRequest(
  inventory: Inventory,
  resources: readonly string[],
  draft: (rivals: readonly Booking[], id: string) => Request,
): Promise<Booked> {
  let request: Request;
  {
    using _lock = await lockCalendar(inventory);
    const open = sweep(inventory, readSpool(inventory).open);
    if (open.filter(({ uid }) => uid === ownUid()).length >= MAX_OPEN_BOOKINGS) {
      throw new InputError(
        `A user may have at most ${MAX_OPEN_BOOKINGS} bookings open. Cancel some, or wait for them.`,
      );
    }
    request = draft(rivalsFor(resources, open), newId(inventory));
    writeRequest(inventory, request);
  }
  const up = isServiceUp(inventory);
  return {
    ...viewOf(inventory, asBooking(request), up),
    service: up ? "up" : "down",
    warnings: spoolWarnings(inventory),
  };
}
