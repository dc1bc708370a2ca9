import type { Inventory } from "../../inventory/inventory.ts";
import { bookingKey, type Booking } from "../spool/booking.ts";
import { readSpool } from "../spool/spool.ts";

const missingFrom = (others: readonly Booking[], bookings: readonly Booking[]): Booking[] => {
  const keys = new Set(others.map(bookingKey));
  return bookings.filter((booking) => !keys.has(bookingKey(booking)));
};

/** The bookings that users made or closed between two rounds, as they are now. */
export function spoolChanges(inventory: Inventory, before: readonly Booking[], after: readonly Booking[]): Booking[] {
  const closed = missingFrom(after, before).map((last) => {
    const found = readSpool(inventory, { id: last.request.id, closed: 1 });
    // Its owner may have deleted the file.
    return found.closed[0] ?? found.open[0] ?? { ...last, closedMs: Date.now() };
  });
  // The service has already spoken of the campaigns that it ended.
  return [...missingFrom(before, after), ...closed.filter(({ status }) => !status?.told)];
}
