import type { BookingView } from "../../schedule/booking-view.ts";
import { formatTime } from "../../schedule/calendar/times.ts";
import { formatDuration, formatTable } from "../print.ts";

export const SERVICE_DOWN = "The service is down: booked campaigns wait until `mpiwan serve` runs.";

export const shownTime = (iso: string): string => formatTime(Date.parse(iso));

/** Other users write names, so none may break a line or turn the text around. */
export const inLine = (text: string, most = 200): string =>
  (text.length > most ? `${text.slice(0, most - 1)}…` : text).replace(/[\p{Cc}\p{Bidi_Control}]+/gu, " ");

export function describeWork({ kind, name, cron, window, timeZone }: BookingView): string {
  const when = [cron && `cron "${cron}"`, window && `within ${window}`].filter(Boolean).join(" ");
  const parts = [inLine(name, 40), kind === "manual" && "(manual run)", when && `(${when}, ${timeZone})`];
  return inLine(parts.filter(Boolean).join(" ") || "work by hand");
}

export function formatBookings(bookings: readonly BookingView[]): string {
  const rows = bookings.map((booking) => {
    const { id, owner, link, state, start, end, progress } = booking;
    const cells = progress ? `${progress.valid}/${progress.total}` : "";
    return [id, owner, inLine(link, 40), state, shownTime(start), shownTime(end), cells, describeWork(booking)];
  });
  const header = ["ID", "Owner", "Link", "State", "Start", "End", "Cells", "What"];
  const notes = bookings.flatMap(({ id, state, error, folder, lastRun }) => [
    ...(error ? [`${id}: ${inLine(error, 400)}`] : []),
    ...(folder && state !== "waiting" ? [`${id}: run in ${folder}`] : []),
    ...(lastRun ? [`${id}: last run ${lastRun.state}${lastRun.folder ? `, in ${lastRun.folder}` : ""}`] : []),
  ]);
  return [formatTable([header, ...rows], header.length), ...(notes.length > 0 ? ["", ...notes] : [])].join("\n");
}

export function formatBooked(booking: BookingView): string {
  const { id, link, start, end, slots, cron } = booking;
  const seconds = slots.reduce((sum, slot) => sum + (Date.parse(slot.end) - Date.parse(slot.start)) / 1000, 0);
  const length = cron ? "" : ` (${formatDuration(seconds)}${slots.length > 1 ? ` in ${slots.length} stretches` : ""})`;
  const times = `${cron ? "first " : ""}from ${shownTime(start)} to ${shownTime(end)}${length}`;
  return `Booked ${id}: ${describeWork(booking)} on ${link}, ${times}.`;
}
