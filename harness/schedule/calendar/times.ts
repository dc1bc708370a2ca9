import { InputError } from "../../records/input-error.ts";

const UNIT_SECONDS: readonly (readonly [RegExp, number])[] = [
  [/^(s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
];
const AMOUNT = /(\d+(?:\.\d+)?)\s*([a-z]+)\s*/g;
const TIME =
  /^(?:(?<year>\d{4})-(?<month>\d\d?)-(?<day>\d\d?)|(?<word>today|tomorrow))?[t\s]*(?:(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?)?\s*(?:(?<utc>z|utc)|(?<sign>[+-])(?<zoneHours>[01]\d):?(?<zoneMinutes>[0-5]\d)?)?$/;

/** Seconds, from text such as `90s`, `45 min` or `1h30m`. */
export function parseDuration(text: string): number {
  const typed = text.trim().toLowerCase();
  const seconds = [...typed.matchAll(AMOUNT)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * (UNIT_SECONDS.find(([name]) => name.test(unit!))?.[1] ?? NaN),
    0,
  );
  if (seconds > 0 && typed.replace(AMOUNT, "") === "") return seconds;
  throw new InputError(`Expected a duration with its unit, such as 90s, 45min, 1h30m or 2d, got "${text}".`);
}

function clockTime(fields: Readonly<Record<string, string | undefined>>, nowMs: number): number {
  const { year, month, day, word, hour = "0", minute = "0", second = "0", utc, sign, zoneHours, zoneMinutes } = fields;
  const [hours, minutes, ms] = [Number(hour), Number(minute), Math.round(Number(second) * 1000)];
  if (hours > 23 || minutes > 59 || ms >= 60_000 || (!year && !fields["hour"])) return NaN;
  const offsetMs = sign ? Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes ?? 0)) * 60_000 : utc && 0;
  // Date moves a local time that a clock change skips on by the change, and takes the first of one that it repeats.
  const on = (y: number, m: number, d: number): number =>
    typeof offsetMs === "number"
      ? Date.UTC(y, m, d, hours, minutes) + ms - offsetMs
      : new Date(y, m, d, hours, minutes).getTime() + ms;
  if (year) {
    const date = [Number(year), Number(month) - 1, Number(day)] as const;
    const written = new Date(Date.UTC(...date));
    return written.getUTCMonth() === date[1] && written.getUTCDate() === date[2] ? on(...date) : NaN;
  }
  const today = new Date(nowMs + (typeof offsetMs === "number" ? offsetMs : localOffsetMs(nowMs)));
  const inDays = (days: number): number => on(today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate() + days);
  // The minute that is on the clock now means now, not tomorrow.
  return inDays(word === "tomorrow" || (!word && inDays(0) + 60_000 <= nowMs) ? 1 : 0);
}

/** An instant, from `now`, `+2h`, `22:00`, `tomorrow 22:00` or an ISO 8601 time. One without a zone is local. */
export function parseTime(text: string, nowMs: number): number {
  const typed = text.trim().toLowerCase();
  if (typed === "now") return nowMs;
  const [, delay] = /^(?:(?:now\s*)?\+|in\s)(.*)$/.exec(typed) ?? [];
  const instantMs = delay ? nowMs + parseDuration(delay) * 1000 : clockTime(TIME.exec(typed)?.groups ?? {}, nowMs);
  if (instantMs < Date.UTC(9000, 0)) return Math.round(instantMs);
  throw new InputError(
    `Expected a time such as 22:00, "tomorrow 22:00", "2031-03-01 22:00", 2031-03-01T21:00Z or +2h, got "${text}".`,
  );
}

const localOffsetMs = (instantMs: number): number => -60_000 * new Date(instantMs).getTimezoneOffset();

/** ISO 8601 in local time, with its offset from UTC: 2031-03-01T22:00:00.000+01:00. */
export function isoTime(instantMs: number): string {
  const offsetMs = localOffsetMs(instantMs);
  const offset = new Date(Math.abs(offsetMs)).toISOString().slice(11, 16);
  return `${new Date(instantMs + offsetMs).toISOString().slice(0, -1)}${offsetMs < 0 ? "-" : "+"}${offset}`;
}

/** For people, and `--at` takes it back: 2031-03-01 22:00:00 +01:00. */
export const formatTime = (instantMs: number): string => isoTime(instantMs).replace("T", " ").replace(/\.\d+/, " ");
