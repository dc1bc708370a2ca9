import fc from "fast-check";
import { expect, test } from "vitest";
import { LOSS_DISTRIBUTIONS } from "../../../drivers/emulator/condition.ts";
import { dropPositions } from "../../../drivers/emulator/loss-schedule.ts";
import { delayRequest, dropCycle, queuePackets } from "../../../drivers/emulator/netem/requests.ts";
import { lossOf } from "./conditions.ts";

test("a cycle is the start of the delay line's schedule, and repeats at the asked rate", () => {
  const percents = fc.double({ min: -3, max: 2, noNaN: true }).map((power) => 10 ** power);
  const property = fc.property(percents, fc.constantFrom(...LOSS_DISTRIBUTIONS), fc.nat(), (percent, law, seed) => {
    const loss = { ...lossOf(percent, law), seed };
    const { packets, drops } = dropCycle(loss, "forward");
    const schedule = dropPositions(loss, "forward");
    expect(drops).toEqual(drops.map(() => schedule.next().value));
    expect(drops.at(-1)).toBeLessThan(packets);
    // Four deviations of the count of 2,048 drops that come in bursts of 3.
    expect(Math.abs((100 * drops.length) / packets / percent - 1)).toBeLessThan(law === "periodic" ? 0.001 : 0.2);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a direction with no loss has no cycle", () => {
  expect(dropCycle(lossOf(1, "poisson", "forward"), "reverse")).toBeUndefined();
});

test("the queue holds all that is in flight, and with a rate one RTT's worth more", () => {
  expect(queuePackets({ addedRttMs: 366 })).toBeGreaterThan(152_500);
  expect(queuePackets({ addedRttMs: 366, rateMbps: 10_000 })).toBe(3 * 152_500);
});

test("jitter is no more than the delay, and comes with a rate so that it can't reorder", () => {
  const [, delayUs, jitterUs, bitsPerSecond] = delayRequest({ addedRttMs: 4, jitterMs: 5 }).split(" ").map(Number);

  expect([delayUs, jitterUs]).toEqual([2000, 2000]);
  expect(bitsPerSecond).toBeGreaterThan(1e11);
});
