import type { BookingView } from "../../schedule/booking-view.ts";
import { formatTime } from "../../schedule/calendar/times.ts";
import { formatDuration } from "../print.ts";
import { inLine } from "./format-bookings.ts";

const COLUMNS = 60;
/** The seconds that a column may stand for; the last shows a week. */
const SCALES = [1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_080];

/** A bar for each booking that is still to come, grouped by link, from now until the last one ends. */
export function formatTimeline(bookings: readonly BookingView[], nowMs: number): string {
  const lastMs = bookings.reduce((latest, { slots }) => Math.max(latest, Date.parse(slots.at(-1)!.end)), nowMs);
  const columnMs = 1000 * (SCALES.find((seconds) => nowMs + 1000 * seconds * COLUMNS >= lastMs) ?? SCALES.at(-1)!);
  const rows = bookings
    .toSorted((a, b) => (a.link < b.link ? -1 : Number(a.link > b.link)))
    .map(({ id, owner, link, slots }) => {
      const columnOf = (iso: string): number => (Date.parse(iso) - nowMs) / columnMs;
      const bar = Array.from({ length: COLUMNS }, () => "·");
      for (const { start, end } of slots) {
        bar.fill("█", Math.max(0, Math.floor(columnOf(start))), Math.max(0, Math.ceil(columnOf(end))));
      }
      const beyond = columnOf(slots.at(-1)!.end) > COLUMNS ? " >" : columnOf(slots[0]!.end) <= 0 ? " overdue" : "";
      return [`${inLine(link, 20)} ${id} ${owner}`, `${bar.join("")}${beyond}`] as const;
    });
  const width = rows.reduce((widest, [label]) => Math.max(widest, label.length), 0) + 2;
  const [from, to] = [formatTime(nowMs), formatTime(nowMs + COLUMNS * columnMs)];
  return [
    `${" ".repeat(width)}${from}${to.padStart(COLUMNS - from.length)}`,
    ...rows.map(([label, bar]) => label.padEnd(width) + bar),
    `${" ".repeat(width)}A column is ${formatDuration(columnMs / 1000)}.`,
  ].join("\n");
}
