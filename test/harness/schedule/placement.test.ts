import fc from "fast-check";
import { expect, test } from "vitest";
import { placeFirst } from "../../../harness/schedule/calendar/placement.ts";
import { decide } from "../../../harness/schedule/service/decide.ts";
import { afterCrash } from "../../../harness/schedule/service/transitions.ts";
import { asBooking } from "../../../harness/schedule/spool/spool.ts";
import { HOUR, MINUTE } from "./site.ts";

const MIDNIGHT = Date.parse("2091-01-01T00:00Z");
const slot = (from, to) => ({ startMs: MIDNIGHT + from * MINUTE, endMs: MIDNIGHT + to * MINUTE });
const need = (minutes, least = 1) => ({ seconds: 60 * minutes, leastSeconds: 60 * least });
const reservation = (from, to, filedMs = 0) => ({
  uid: 61_001,
  filedMs,
  request: { kind: "reservation", slots: [slot(from, to)] },
});
const campaign = (from, to, more = {}) => ({
  ...asBooking({ kind: "campaign", slots: [slot(from, to)], need: need(to - from), earliestMs: MIDNIGHT, ...more }),
  filedMs: 1,
});

const taken = fc.array(fc.tuple(fc.nat(3000), fc.integer({ min: 1, max: 300 })), { maxLength: 12 });
const rivalsOf = (pairs) => pairs.map(([from, length]) => reservation(from, from + length));
const isTaken = (pairs, minute) => pairs.some(([from, length]) => from <= minute && minute < from + length);
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

test("the first free slot is the one that a search minute by minute finds", () => {
  const property = fc.property(taken, fc.integer({ min: 1, max: 200 }), (pairs, minutes) => {
    let start = 0;
    for (let minute = 0; minute < start + minutes; minute++) if (isTaken(pairs, minute)) start = minute + 1;
    expect(placeFirst(rivalsOf(pairs), { need: need(minutes), fromMs: MIDNIGHT })).toEqual([
      slot(start, start + minutes),
    ]);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test("with a window, the slots are free, at night, each long enough for a cell, and together for the campaign", () => {
  const property = fc.property(taken, fc.integer({ min: 10, max: 1500 }), (pairs, minutes) => {
    const wish = { need: need(minutes, 10), fromMs: MIDNIGHT, window: "22:00-06:00", timeZone: "UTC" };
    const held = placeFirst(rivalsOf(pairs), wish).map(({ startMs, endMs }) =>
      range((startMs - MIDNIGHT) / MINUTE, (endMs - MIDNIGHT) / MINUTE),
    );
    const isDay = (minute) => minute % 1440 >= 360 && minute % 1440 < 1320;
    expect(held.flat().filter((minute) => isTaken(pairs, minute) || isDay(minute))).toEqual([]);
    expect(Math.min(...held.map(({ length }) => length))).toBeGreaterThanOrEqual(10);
    expect(new Set(held.flat()).size).toBeGreaterThanOrEqual(minutes);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

const decideAt = (minute, booking, rivals = [], free = true) =>
  decide(booking, rivals, MIDNIGHT + minute * MINUTE, () => free);

test("a campaign booked as soon as possible starts early if all of it fits, and one booked for a time never does", () => {
  expect(decideAt(5, campaign(60, 90))).toEqual({ action: "start", slots: [slot(5, 35)] });
  expect(decideAt(5, campaign(60, 90), [reservation(30, 60)])).toEqual({ action: "wait" });
  expect(decideAt(5, campaign(60, 90, { earliestMs: MIDNIGHT + HOUR }))).toEqual({ action: "wait" });
});

test("a campaign waits in its slot for the link's lock, and then starts late in what is left", () => {
  expect(decideAt(61, campaign(60, 90), [reservation(90, 120)], false)).toEqual({ action: "wait" });
  expect(decideAt(62, campaign(60, 90), [reservation(90, 120)])).toEqual({ action: "start", slots: [slot(62, 90)] });
});

test("a campaign whose slot passed while the service was down moves to the first free one", () => {
  expect(decideAt(100, campaign(60, 90), [reservation(90, 120)])).toEqual({ action: "move", slots: [slot(120, 150)] });
});

test("of two files that claim the same time, the older has it", () => {
  expect(decideAt(60, campaign(60, 90), [reservation(50, 100, 0)])).toEqual({
    action: "move",
    slots: [slot(100, 130)],
  });
  expect(decideAt(60, campaign(60, 90), [reservation(50, 100, 2)])).toEqual({ action: "start", slots: [slot(60, 90)] });
});

test("a campaign under which the service keeps dying is given up", () => {
  const states = range(0, 20).reduce((all) => [...all, afterCrash(all.at(-1), MIDNIGHT)], [campaign(0, 5).status]);
  expect(states.slice(-2).map(({ state }) => state)).toEqual(["waiting", "failed"]);
});
