import { Cron } from "croner";
import { InputError } from "../../records/input-error.ts";
import type { Slot } from "../spool/booking.ts";

const [HOUR_MS, DAY_MS] = [3_600_000, 86_400_000];
/** How many times in a row a cron time may miss the window before we take it that all do. */
const MOST_MISSES = 400;

/** Clock times, with the zone of the user who gave them. */
export interface Recurrence {
  readonly cron?: string | undefined;
  readonly window?: string | undefined;
  readonly timeZone?: string | undefined;
}

export function localTimeZone(): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions() as { timeZone?: string };
  if (timeZone && timeZone !== "Etc/Unknown") return timeZone;
  throw new InputError("--cron and --window need to know the local time zone. Set TZ to a name such as Europe/Berlin.");
}

/** As in Vixie cron, a fixed time that a clock change skips comes right after it, and a repeated one comes once. */
function clock(pattern: string, timeZone = "UTC"): (afterMs: number) => number {
  const cron = new Cron(pattern, { timezone: timeZone, mode: "5-or-6-parts", fixedTimeRule: "no-wildcard" });
  return (afterMs) => cron.nextRun(new Date(afterMs))?.getTime() ?? Infinity;
}

/** The minutes after midnight at which a window opens and closes. */
function windowMinutes(text: string): readonly [number, number] {
  const minutes = text.split(/\s*[-–]\s*/).map((part) => {
    const [, hour, minute = 0] = /^(\d\d?)(?::([0-5]\d))?$/.exec(part.trim()) ?? [];
    return 60 * Number(hour) + Number(minute);
  });
  const [opens = NaN, closes = NaN] = minutes;
  if (minutes.length === 2 && opens < 1440 && closes <= 1440 && opens !== closes) return [opens, closes % 1440];
  throw new InputError(`Expected a window of two different times, such as 22:00-06:00, got "${text}".`);
}

export function windowSeconds(text: string): number {
  const [opens, closes] = windowMinutes(text);
  return 60 * ((closes - opens + 1440) % 1440 || 1440);
}

/** The daily windows from this instant on, the first one cut to it. Without a window, all time is one. */
export function* windowsFrom({ window, timeZone }: Recurrence, fromMs: number): Generator<Slot, void> {
  if (window === undefined) return yield { startMs: fromMs, endMs: Infinity };
  const [opening, closing] = windowMinutes(window).map((at) =>
    clock(`${at % 60} ${Math.floor(at / 60)} * * *`, timeZone),
  );
  const lengthMs = windowSeconds(window) * 1000;
  for (let startMs = opening!(fromMs - DAY_MS - 2 * HOUR_MS); startMs < Infinity; startMs = opening!(startMs)) {
    // A clock change can skip both ends of a short window; it then keeps its length.
    const endMs = closing!(startMs) - startMs > lengthMs + 2 * HOUR_MS ? startMs + lengthMs : closing!(startMs);
    if (endMs > fromMs) yield { startMs: Math.max(startMs, fromMs), endMs };
  }
}

export const nextWindow = (recurrence: Recurrence, fromMs: number): Slot =>
  windowsFrom(recurrence, fromMs).next().value ?? { startMs: Infinity, endMs: Infinity };

/** A slot of this length at each cron time after the instant that lies in the window, cut at the window's end. */
export function* occurrencesAfter(recurrence: Recurrence, seconds: number, afterMs: number): Generator<Slot, void> {
  if (recurrence.cron === undefined) return;
  const next = clock(recurrence.cron, recurrence.timeZone);
  for (let startMs = next(afterMs), misses = 0; startMs < Infinity && misses < MOST_MISSES;) {
    const window = nextWindow(recurrence, startMs);
    misses = window.startMs > startMs ? misses + 1 : 0;
    if (misses === 0) yield { startMs, endMs: Math.min(startMs + seconds * 1000, window.endMs) };
    startMs = next(misses === 0 ? startMs : window.startMs - 1);
  }
}

export function checkRecurrence({ cron, window, timeZone }: Recurrence): void {
  if (window !== undefined) nextWindow({ window, timeZone }, Date.now());
  if (cron === undefined) return;
  try {
    // Croner would take text with a colon for a single date.
    if (cron.includes(":")) throw new Error("it is a time of day");
    clock(cron, timeZone)(Date.now());
  } catch (error) {
    const reason = (error as Error).message.replace(/^CronPattern: |\.$/g, "");
    throw new InputError(`Expected a cron expression such as "0 2 * * 1-5", got "${cron}": ${reason}.`);
  }
}
