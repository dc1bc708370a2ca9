import fc from "fast-check";
import { expect, test } from "vitest";
import { clearlyAbove, lossInterval } from "../../../estimators/link/drop-count.ts";

function binomial(packets, share) {
  const chances = [(1 - share) ** packets];
  for (let drops = 1; drops <= packets; drops++)
    chances.push((chances[drops - 1] * (packets - drops + 1) * share) / (drops * (1 - share)));
  return chances;
}

test.each([0.0001, 0.001, 0.0037, 0.02, 0.25])("the interval holds a loss of %s at least 90 % of the time", (share) => {
  const held = binomial(2000, share).reduce((sum, chance, drops) => {
    const { low, high } = lossInterval({ drops, packets: 2000 });
    return sum + (low <= 100 * share && 100 * share <= high ? chance : 0);
  }, 0);

  expect(held).toBeGreaterThanOrEqual(0.9);
});

test("with many drops the interval is the normal one, and bursts widen it by the root of the dispersion", () => {
  const count = { drops: 10_000, packets: 100_000 };
  const margin = 1.645 * 100 * Math.sqrt((0.1 * 0.9) / 100_000);

  expect(lossInterval(count).high - 10).toBeCloseTo(margin, 2);
  expect(10 - lossInterval(count, 4).low).toBeCloseTo(2 * margin, 1);
});

test("an interval always holds its value and lies from 0 to 100 %", () => {
  const counts = fc.nat(1e6).chain((packets) => fc.record({ packets: fc.constant(packets), drops: fc.nat(packets) }));
  const holds = (count, dispersion) => {
    const { value, low, high } = lossInterval(count, dispersion);
    return low >= 0 && low <= value && value <= high && high <= 100;
  };

  expect(fc.check(fc.property(counts, fc.integer({ min: 1, max: 50 }), holds), { seed: 1 }).failed).toBe(false);
});

test.each([
  [10, 0, true],
  [4, 0, false],
  [14, 6, false],
  [400, 200, true],
  [0, 0, false],
])("%i drops against %i, in 10,000 packets each, is clearly more: %s", (first, second, expected) => {
  expect(clearlyAbove({ drops: first, packets: 10_000 }, { drops: second, packets: 10_000 })).toBe(expected);
});
