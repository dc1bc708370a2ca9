import { z } from "zod";
import type { Inventory } from "../inventory/inventory.ts";
import { userName } from "../locks/user-name.ts";
import { laterClaims } from "./calendar/claims.ts";
import { isoTime } from "./calendar/times.ts";
import { hasEnded, lastRunSchema, progressSchema, slotsOf, type Booking, type Slot } from "./spool/booking.ts";
import { manualSocket, serviceSocket } from "./spool/places.ts";
import { isSpent } from "./spool/sweep.ts";

const SHOWN_AHEAD_MS = 7 * 86_400_000;
const SHOWN_OCCURRENCES = 200;

const timeSchema = z.iso.datetime({ offset: true });

export const bookingViewSchema = z.object({
  id: z.string(),
  kind: z.enum(["campaign", "reservation", "manual"]),
  name: z.string(),
  owner: z.string(),
  link: z.string(),
  state: z.enum(["waiting", "running", "paused", "interrupted", "reserved", "complete", "failed", "cancelled"]),
  /** Nothing more will come of it. */
  ended: z.boolean(),
  start: timeSchema,
  end: timeSchema,
  /** The stretches from `start` to `end` that it holds, and then a recurring booking's runs of the next week. */
  slots: z.array(z.object({ start: timeSchema, end: timeSchema })),
  cron: z.string().optional(),
  window: z.string().optional(),
  timeZone: z.string().optional(),
  progress: progressSchema.optional(),
  folder: z.string().optional(),
  error: z.string().optional(),
  /** How a recurring booking's previous run ended. */
  lastRun: lastRunSchema.optional(),
  /** The ZeroMQ endpoint of its events, while it runs. */
  events: z.string().optional(),
});
/** A booking as people and other programs see it. Times are ISO 8601, with the local offset. */
export type BookingView = Readonly<z.infer<typeof bookingViewSchema>>;

function stateOf(booking: Booking, ended: boolean, serviceUp: boolean): BookingView["state"] {
  const { request, status, closedMs } = booking;
  if (status) {
    if (hasEnded(status)) return status.state;
    if (closedMs !== undefined) return "cancelled";
    return status.state === "running" && !serviceUp ? "interrupted" : status.state;
  }
  if (request.kind === "manual") return request.state === "running" && ended ? "interrupted" : request.state;
  if (closedMs !== undefined && closedMs < request.slots.at(-1)!.endMs) return "cancelled";
  return ended ? "complete" : "reserved";
}

function comingRuns(booking: Booking, nowMs: number): Slot[] {
  const slots: Slot[] = [];
  for (const claim of laterClaims(booking, nowMs)) {
    if (claim.startMs > nowMs + SHOWN_AHEAD_MS || slots.push(claim) === SHOWN_OCCURRENCES) break;
  }
  return slots;
}

export function viewOf(inventory: Inventory, booking: Booking, serviceUp: boolean): BookingView {
  const { request, status } = booking;
  const { id, kind, name, link } = request;
  const nowMs = Date.now();
  const ended = booking.closedMs !== undefined || isSpent(booking, nowMs);
  const state = stateOf(booking, ended, serviceUp);
  const slots = slotsOf(booking);
  const times = ({ startMs, endMs }: Slot) => ({ start: isoTime(startMs), end: isoTime(endMs) });
  const socket = kind === "manual" ? manualSocket(inventory, id) : serviceSocket(inventory);
  return {
    id,
    kind,
    name,
    owner: userName(booking.uid),
    link,
    state,
    ended,
    ...times({ startMs: slots[0]!.startMs, endMs: slots.at(-1)!.endMs }),
    slots: [...slots, ...(ended ? [] : comingRuns(booking, nowMs))].map(times),
    ...(request.kind === "campaign" && { cron: request.cron, window: request.window, timeZone: request.timeZone }),
    progress: request.kind === "manual" ? request.progress : status?.progress,
    ...(status && { folder: status.folder, error: status.error, lastRun: status.lastRun }),
    events: state === "running" ? `ipc://${socket}` : undefined,
  };
}
