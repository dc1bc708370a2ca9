import { expect, test } from "vitest";
import { errorReductions } from "../../../estimators/validation/error-reduction.ts";

const off = (...errors) => Float64Array.from(errors);

test("Δ is the best member's error less the fuser's", () => {
  const errors = {
    actual: off(0, 0),
    members: [off(5, 5), off(3, -3)],
    fusers: [off(1, 1), off(4, 4)],
    groups: [1, 2],
  };
  expect(errorReductions(errors, 1)).toEqual([
    { value: 2, low: 2, high: 2 },
    { value: -1, low: -1, high: -1 },
  ]);
});

test("the interval is that of the cells, however many repeats each has", () => {
  // The member is off by 1 in half of 100 cells, so its squared error is binomial: 0.5 ± 1.645 × 0.05.
  const groups = Array.from({ length: 2000 }, (_, row) => row % 100);
  const actual = new Float64Array(2000);
  const [{ low, high }] = errorReductions(
    { actual, members: [off(...groups.map((cell) => cell % 2))], fusers: [actual], groups },
    1,
  );
  expect(Math.abs(low ** 2 - 0.418)).toBeLessThan(0.015);
  expect(Math.abs(high ** 2 - 0.582)).toBeLessThan(0.015);
});
