import { describe, expect, test } from "vitest";
import { LOSS_DISTRIBUTIONS } from "../../../drivers/emulator/condition.ts";
import { dropPositions } from "../../../drivers/emulator/loss-schedule.ts";
import { expectGapsOfLaw, gapsBetween, lossOf, mean } from "../../loss-laws.ts";

function drops(loss, count, direction = "forward") {
  const positions = dropPositions(loss, direction);
  return Array.from({ length: count }, () => positions.next().value);
}

describe.each(LOSS_DISTRIBUTIONS)("%s loss", (distribution) => {
  test.each([0.1, 1, 7, 20, 60, 100])("drops %d %% of the packets", (percent) => {
    const gaps = gapsBetween(drops(lossOf(distribution, percent), 100_000));
    expect(gaps.every((gap) => Number.isInteger(gap) && gap >= 1)).toBe(true);
    expect(100 / mean(gaps) / percent).toBeCloseTo(1, 1.4);
  });

  test("has its law's gaps", () => {
    expectGapsOfLaw(gapsBetween(drops(lossOf(distribution, 2), 20_000)), distribution, 50);
  });

  test("is as likely to drop the first packets as later ones", () => {
    const early = Array.from(
      { length: 2000 },
      (_, seed) => drops(lossOf(distribution, 10, { seed }), 4).filter((at) => at < 3).length,
    );
    expect(Math.abs(mean(early) - 0.3)).toBeLessThan(0.06);
  });

  test("follows its seed, and differs between seeds and directions", () => {
    const loss = lossOf(distribution, 0.1);
    expect(drops(loss, 5)).toEqual(drops(loss, 5));
    expect(drops({ ...loss, seed: 2 }, 5)).not.toEqual(drops(loss, 5));
    expect(drops(loss, 5, "reverse")).not.toEqual(drops(loss, 5));
  });
});

test("no loss, and the other direction of one-way loss, drop nothing", () => {
  expect([...dropPositions(undefined, "forward")]).toEqual([]);
  expect([...dropPositions(lossOf("poisson", 0), "forward")]).toEqual([]);
  expect([...dropPositions(lossOf("poisson", 50, { direction: "forward" }), "reverse")]).toEqual([]);
});
