import { expect, test } from "vitest";
import { findStalls } from "../../../estimators/link/find-stalls.ts";
import { readTrace } from "../../../estimators/link/read-trace.ts";
import { atRandom, simulatedProbe } from "./simulated-path.ts";

const read = (path) => readTrace(simulatedProbe(path).trace, true);
const percent = ({ drops, packets }) => (100 * drops) / packets;

test.each([1, 100, 400])("at %i ms every drop is found, in its direction, whatever the clocks' offset", (rttMs) => {
  const { trace, dropped } = simulatedProbe({ rttMs, isDropped: atRandom(0.03) });
  const { loss, roundTrip } = readTrace(trace, true);

  expect(Math.abs(loss.counts.forward.drops - dropped.forward)).toBeLessThanOrEqual(1);
  expect(Math.abs(loss.counts.reverse.drops - dropped.reverse)).toBeLessThanOrEqual(1);
  expect(loss.direction).toBe("both");
  expect(roundTrip.value).toBeCloseTo(rttMs, 1);
});

test("loss in one direction is that direction's rate, not half of it", () => {
  const { loss } = read({ isDropped: (direction, _atMs, chance) => direction === "reverse" && chance() < 0.02 });

  expect(loss.direction).toBe("reverse");
  expect(loss.counts.forward.drops).toBe(0);
  expect(percent(loss.count)).toBeCloseTo(2, 0);
});

test("other traffic's queue, 300 ms deep, passes neither for loss nor for the path's RTT", () => {
  const sawtoothMs = (direction, atMs) =>
    direction === "forward" ? Math.max(0, 310 * Math.abs(Math.sin(atMs / 1700)) - 10) : 0;
  const { loss, roundTrip } = read({ extraMs: sawtoothMs });

  expect(loss.count.drops).toBe(0);
  expect(roundTrip).toMatchObject({ variation: "queue", value: 100 });
});

test("a pause of the whole path is not loss", () => {
  const untilResumedMs = (_direction, atMs) => (atMs > 5000 && atMs < 5600 ? 5600 - atMs : 0);

  expect(read({ extraMs: untilResumedMs }).loss.count.drops).toBe(0);
});

test("with jitter the RTT is the centre, and its interval reaches down to the least", () => {
  const { loss, roundTrip } = read({ extraMs: (_direction, _atMs, chance) => 20 * chance() - 10 });

  expect(loss.count.drops).toBe(0);
  expect(roundTrip.variation).toBe("jitter");
  expect(Math.abs(roundTrip.value - 100)).toBeLessThan(3);
  expect(roundTrip.low).toBeLessThan(82);
});

test("a busy emulator, which is often late and never early, leaves the RTT at its floor", () => {
  const { roundTrip } = read({ extraMs: (_direction, _atMs, chance) => 4 * chance() ** 2 });

  expect(roundTrip.typicalMs).toBeGreaterThan(102);
  expect(roundTrip.value).toBeLessThan(100.4);
});

test("one freak round trip does not move the RTT", () => {
  let calls = 0;

  expect(read({ extraMs: () => (++calls === 5000 ? -12 : 0) }).roundTrip.value).toBeCloseTo(100, 1);
});

test("drops in runs of four have four times the binomial's variance, and lone ones no more than it", () => {
  let left = 0;
  const inFours = (direction, _atMs, chance) =>
    direction === "forward" && (left = left || (chance() < 0.004 ? 4 : 0)) > 0 && left-- > 0;

  expect(Math.abs(read({ isDropped: inFours }).loss.dispersion - 4)).toBeLessThan(0.8);
  expect(read({ isDropped: atRandom(0.02) }).loss.dispersion).toBeLessThan(1.3);
});

test("drops from a queue that goes away with the probe's load are not the path's", () => {
  const isFull = (atMs) => atMs < 17_000 && atMs % 2000 > 1000;
  const { loss, queue } = read({
    extraMs: (direction, atMs) => (direction === "forward" && isFull(atMs) ? 20 : 0),
    isDropped: (direction, atMs, chance) =>
      direction === "forward" && isFull(atMs - 50) && isFull(atMs) && chance() < 0.05,
  });

  expect(queue).toMatchObject({ of: "probe", leftOut: true });
  expect(percent(queue.otherwise)).toBeGreaterThan(1);
  expect(loss.count.drops).toBe(0);
});

test("drops behind other traffic's standing queue count, but may be that queue's", () => {
  const { loss, queue } = read({
    extraMs: (direction, atMs) => (direction === "forward" && atMs > 900 ? 40 + 10 * Math.sin(atMs / 900) : 0),
    isDropped: (_direction, atMs, chance) => atMs > 1200 && chance() < 0.003,
  });

  expect(percent(loss.count)).toBeCloseTo(0.3, 0);
  expect(queue).toMatchObject({ of: "others", leftOut: false, otherwise: { drops: 0 } });
});

test("messages that wait behind a lost one on its stream are not counted again", () => {
  const exchanges = Array.from({ length: 400 }, (_, index) => {
    const [stream, sentMs] = [index % 10, 10 * index];
    // Message 200 is resent after 500 ms, and TCP holds back those behind it until then.
    const heldMs = stream === 0 && sentMs >= 2000 ? Math.max(0, 2500 - sentMs) : 0;
    return { stream, large: false, sentMs, outwardMs: 100 + heldMs, roundTripMs: 200 + heldMs };
  });

  expect(findStalls(exchanges, Infinity).forward.stalls.map(([, lateMs]) => lateMs)).toEqual([500]);
});

function withCounters(small, large = { sent: 200, received: 200, retransmitted: 0 }) {
  const each = (counts) => ({ forward: { unacknowledged: 0, ...counts }, reverse: { unacknowledged: 0, ...counts } });
  const { trace } = simulatedProbe({ isDropped: atRandom(0.01) });
  return { ...trace, segments: { small: each(small), large: each(large) } };
}

test("the counters are used when there are some, unless times alone are asked for", () => {
  const trace = withCounters({ sent: 9000, received: 8910, retransmitted: 150 });

  expect(readTrace(trace, false).loss).toMatchObject({ source: "counters", count: { drops: 180, packets: 18_000 } });
  expect(readTrace(trace, true)).toEqual(readTrace({ ...trace, segments: undefined }, false));
});

test.each([
  ["a proxy joins segments", { sent: 9000, received: 7000, retransmitted: 3 }],
  ["duplicates hide the drops", { sent: 9000, received: 9000, retransmitted: 150 }],
])("where %s, loss is read from the times", (_what, counts) => {
  const { loss, countersDisagree } = readTrace(withCounters(counts), false);

  expect([loss.source, countersDisagree]).toEqual(["timing", true]);
  expect(percent(loss.count)).toBeCloseTo(1, 0);
});

test("stalls with no retransmit are a busy host's, and the counters stand", () => {
  expect(readTrace(withCounters({ sent: 9000, received: 9000, retransmitted: 0 }), false).loss.count.drops).toBe(0);
});

test("full-size packets that are lost far more often than small ones are pointed out", () => {
  const trace = withCounters(
    { sent: 9000, received: 8910, retransmitted: 150 },
    { sent: 200, received: 170, retransmitted: 30 },
  );

  expect(readTrace(trace, false).largePackets).toEqual({ drops: 60, packets: 400, cause: "size" });
});
