import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { InputError } from "../../../harness/records/input-error.ts";
import { checkRecurrence, occurrencesAfter, windowsFrom } from "../../../harness/schedule/calendar/recurrence.ts";
import { formatTime, parseDuration, parseTime } from "../../../harness/schedule/calendar/times.ts";

afterEach(() => vi.unstubAllEnvs());

// In 2031, Berlin's clocks go from 02:00 to 03:00 on 30 March, and from 03:00 back to 02:00 on 26 October.
const timeZone = "Europe/Berlin";
const NOON = Date.parse("2031-03-29T11:00Z");
const iso = (ms) => new Date(ms).toISOString().replace(":00.000Z", "");
const first = (slots, count) => Array.from({ length: count }, () => slots.next().value);

describe("times", () => {
  test.each([
    ["22:00", "2031-03-29T21:00"],
    ["9:30", "2031-03-30T07:30"],
    ["12:00", "2031-03-29T11:00"],
    [" Tomorrow 12:00 ", "2031-03-30T10:00"],
    ["2031-07-01", "2031-06-30T22:00"],
    ["2031-07-01 08:00", "2031-07-01T06:00"],
    ["2031-07-01T08:00:00.000Z", "2031-07-01T08:00"],
    ["2031-07-01 08:00 UTC", "2031-07-01T08:00"],
    ["2031-07-01T08:00-0530", "2031-07-01T13:30"],
    ["+1h30m", "2031-03-29T12:30"],
    ["in 1 day", "2031-03-30T11:00"],
    ["2031-03-30 02:30", "2031-03-30T01:30"],
    ["2031-10-26 02:30", "2031-10-26T00:30"],
    ["2031-10-26 02:30 +01:00", "2031-10-26T01:30"],
  ])("%j in Berlin is %s UTC", (text, expected) => {
    vi.stubEnv("TZ", timeZone);
    expect(iso(parseTime(text, NOON))).toBe(expected);
  });

  test.each([
    "",
    "soon",
    "01/02/2031",
    "2031-02-29 10:00",
    "25:00",
    "10:61",
    "10:00 pm",
    "10:00 CET",
    "tomorrow",
    "+9999999d",
  ])("%j is refused", (text) => expect(() => parseTime(text, NOON)).toThrow(InputError));

  test.each([timeZone, "America/St_Johns", "Australia/Lord_Howe", "UTC"])("a time printed in %s reads back", (zone) => {
    vi.stubEnv("TZ", zone);
    const property = fc.property(fc.integer({ min: 1.9e9, max: 2e9 }), (seconds) => {
      expect(parseTime(formatTime(1000 * seconds), NOON)).toBe(1000 * seconds);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("any text gives an instant or a refusal", () => {
    const text = fc.string({ unit: fc.constantFrom(..."0129:-+ T.Zhm".split(""), "2031-", "now", "12:00") });
    const outcome = (typed) => {
      try {
        return Number.isFinite(parseTime(typed, NOON));
      } catch (error) {
        return error instanceof InputError;
      }
    };
    expect(fc.sample(text, { seed: 2, numRuns: 3000 }).filter((typed) => !outcome(typed))).toEqual([]);
  });

  test("a duration needs its unit", () => {
    expect(["90s", "45 MIN", "1h30m", "1.5 hours", "2d"].map(parseDuration)).toEqual([90, 2700, 5400, 5400, 172_800]);
    for (const text of ["90", "1h30", "1,5h", "-1h", "0s", "2 months"])
      expect(() => parseDuration(text)).toThrow("unit");
  });
});

describe("clock changes", () => {
  const starts = (cron, from, count) =>
    first(occurrencesAfter({ cron, timeZone }, 60, Date.parse(from)), count).map(({ startMs }) => iso(startMs));
  const windows = (window, from, count) =>
    first(windowsFrom({ window, timeZone }, Date.parse(from)), count).map(({ startMs, endMs }) => [
      iso(startMs),
      iso(endMs),
    ]);

  test("a cron time that spring skips comes right after the change", () => {
    expect(starts("30 2 * * *", "2031-03-28T12:00Z", 3)).toEqual([
      "2031-03-29T01:30",
      "2031-03-30T01:00",
      "2031-03-31T00:30",
    ]);
    expect(starts("30 2,14 * * *", "2031-03-29T20:00Z", 2)).toEqual(["2031-03-30T01:00", "2031-03-30T12:30"]);
  });

  test("a cron time that autumn repeats comes once, even when asked from within the repeated hour", () => {
    expect(starts("30 2 * * *", "2031-10-25T12:00Z", 2)).toEqual(["2031-10-26T00:30", "2031-10-27T01:30"]);
    expect(starts("30 2,14 * * *", "2031-10-26T01:10Z", 1)).toEqual(["2031-10-26T13:30"]);
  });

  test("a night window follows the clock", () => {
    expect(windows("22:00-06:00", "2031-03-29T12:00Z", 1)).toEqual([["2031-03-29T21:00", "2031-03-30T04:00"]]);
    expect(windows("22:00-06:00", "2031-10-26T01:00Z", 2)).toEqual([
      ["2031-10-26T01:00", "2031-10-26T05:00"],
      ["2031-10-26T21:00", "2031-10-27T05:00"],
    ]);
  });

  test("a window inside the changed hour is neither skipped nor doubled", () => {
    expect(windows("02:15-02:45", "2031-03-29T12:00Z", 1)).toEqual([["2031-03-30T01:00", "2031-03-30T01:30"]]);
    expect(windows("02:15-02:45", "2031-10-25T12:00Z", 2).map(([start]) => start)).toEqual([
      "2031-10-26T00:15",
      "2031-10-27T01:15",
    ]);
  });
});

test("cron times outside the window are passed over", () => {
  const recurrence = { cron: "0 */4 * * *", window: "22:00-04:30", timeZone: "UTC" };
  const slots = first(occurrencesAfter(recurrence, 3600, NOON), 3).map(({ startMs, endMs }) => [
    iso(startMs),
    iso(endMs),
  ]);
  expect(slots).toEqual([
    ["2031-03-30T00:00", "2031-03-30T01:00"],
    ["2031-03-30T04:00", "2031-03-30T04:30"],
    ["2031-03-31T00:00", "2031-03-31T01:00"],
  ]);
});

test.each([
  { cron: "nightly" },
  { cron: "61 * * * *" },
  { cron: "2031-01-01T00:00" },
  { window: "22:00" },
  { window: "6-6" },
  { window: "25-3" },
])("%j is refused", (recurrence) => expect(() => checkRecurrence({ ...recurrence, timeZone })).toThrow(InputError));
