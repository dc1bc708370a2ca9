import { z } from "zod";
import type { RunEvent } from "../../records/events.ts";
import { bookingViewSchema } from "../booking-view.ts";
import { progressSchema as progress } from "../spool/booking.ts";

export const EVENTS_VERSION = 1;

const id = z.string();
const attempt = { id, cell: z.string(), attempt: z.number(), link: z.string() };

/** docs/events.md describes each of these. */
export const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("state"), bookings: z.array(bookingViewSchema) }),
  z.object({ type: z.literal("booking"), id, booking: bookingViewSchema }),
  z.object({ type: z.literal("run-started"), id, name: z.string(), progress }),
  z.object({ type: z.literal("notice"), id, message: z.string() }),
  z.object({ type: z.literal("link-opened"), id, link: z.string(), driver: z.string(), lanes: z.number() }),
  z.object({ type: z.literal("cell-started"), ...attempt, condition: z.unknown().optional(), workload: z.unknown() }),
  z.object({
    type: z.literal("attempt-finished"),
    ...attempt,
    wallSeconds: z.number(),
    valid: z.boolean(),
    faults: z.array(z.object({ check: z.string(), message: z.string() })),
    progress,
  }),
  z.object({ type: z.literal("run-finished"), id, state: z.string(), progress, error: z.string().optional() }),
]);
export type LiveEvent = Readonly<z.infer<typeof eventSchema>>;

/** A run's event as it is published. An observation can be megabytes, so it stays in the run's folder. */
export function liveEvent(bookingId: string, event: RunEvent): LiveEvent {
  const head = { id: bookingId };
  switch (event.type) {
    case "link-opened": {
      const { link, emulator, lanes } = event.record;
      return { type: event.type, ...head, link, driver: emulator.driver, lanes };
    }
    case "cell-started": {
      const { id: cell, condition, workload } = event.cell;
      return { ...event, ...head, cell, condition, workload };
    }
    case "attempt-finished": {
      const { cell, attempt: count, link, wallSeconds, verdict } = event.attempt;
      return { ...event, ...head, cell, attempt: count, link, wallSeconds, ...verdict };
    }
    default:
      return { ...event, ...head };
  }
}
