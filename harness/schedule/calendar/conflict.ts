import { userName } from "../../locks/user-name.ts";
import type { Booking } from "../spool/booking.ts";
import type { Claim } from "./claims.ts";
import { placeFirst, type Wish } from "./placement.ts";
import { formatTime } from "./times.ts";

const KINDS = { campaign: "campaign", reservation: "reservation", manual: "manual run" } as const;

/** The time is taken. Nothing was booked or measured. */
export class BookingConflict extends Error {
  override readonly name = "BookingConflict";
  constructor(
    message: string,
    /** The id of the booking that is in the way. */
    readonly inTheWay: string,
    /** When the same request would first fit. */
    readonly freeAt?: Date,
  ) {
    super(message);
  }
}

export function describeClaim({ booking, startMs, endMs }: Claim, resources: readonly string[]): string {
  const { id, kind, name } = booking.request;
  const shared = [...new Set(resources)].filter((resource) => booking.request.resources.includes(resource));
  return (
    `${userName(booking.uid)}'s ${KINDS[kind]} ${id}${name && ` ("${name}")`} has ${shared.join(", ")} ` +
    `from ${formatTime(startMs)} to ${formatTime(endMs)}.`
  );
}

/** Says what is in the way of a wish, and when there is room for it. */
export function conflict(
  clash: Claim,
  { rivals, resources, wish }: { rivals: readonly Booking[]; resources: readonly string[]; wish: Wish },
  advice = "",
): BookingConflict {
  const freeMs = placeFirst(rivals, wish)?.[0]!.startMs;
  // Rounded up, so that the printed time is one that fits.
  const freeAt = freeMs === undefined ? undefined : new Date(Math.ceil(freeMs / 1000) * 1000);
  const free = freeAt
    ? `The link is free for long enough from ${formatTime(freeAt.getTime())}.`
    : "The link is not free for long enough within a year; with --window, a campaign may run in pieces.";
  return new BookingConflict(
    `${describeClaim(clash, resources)} ${free} ${advice}`.trim(),
    clash.booking.request.id,
    freeAt,
  );
}
