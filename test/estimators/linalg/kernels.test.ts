import { expect, test } from "vitest";
import { seededChance } from "../../../chance/chance.ts";
import { minimise } from "../../../estimators/linalg/minimise.ts";
import { allocate, copyIn, reserve, withScratch } from "../../../estimators/linalg/simd.ts";
import { cholesky, gram, solveCholesky } from "../../../estimators/linalg/symmetric.ts";
import { worstGap } from "../problems.ts";

test("the Gaussian and tanh agree with Math", () => {
  const xs = Array.from({ length: 1002 }, (_, index) => (index - 500) / 47);
  withScratch((kernels) => {
    const [values, out] = [copyIn(xs), reserve(xs.length)];
    kernels.gaussian(out.byteOffset, values.byteOffset, xs.length, allocate(1).byteOffset, 1, 0.7);
    expect(
      worstGap(
        out.map((value, index) => value / Math.exp(-0.7 * xs[index] ** 2)),
        xs.map(() => 1),
      ),
    ).toBeLessThan(1e-13);
    kernels.tanh(values.byteOffset, xs.length);
    expect(worstGap(values, xs.map(Math.tanh))).toBeLessThan(1e-14);
  });
});

test.each([1, 2, 3, 5, 8, 11])("solves the normal equations of %i columns", (count) => {
  const length = 530;
  const entries = Array.from({ length: count * length }, seededChance(count));
  const columns = Array.from({ length: count }, (_, column) => entries.slice(column * length, (column + 1) * length));
  // The right side is made from the solution 0, 1, 2, ...
  const combined = columns[0].map((_, row) =>
    columns.reduce((total, column, weight) => total + weight * column[row], 0),
  );
  const right = columns.map((column) => column.reduce((total, value, row) => total + value * combined[row], 0));
  withScratch(() => {
    const solution = solveCholesky(cholesky(gram(copyIn(entries), length, count), count, 1e-12), copyIn(right));
    expect(worstGap(solution, [...columns.keys()])).toBeLessThan(1e-10);
  });
});

test("finds a minimum on either side of the start, or the bound that stops it", () => {
  const search = { start: 0, step: 0.5, least: -10, most: 10, tolerance: 1e-4, costTolerance: 0 };
  expect(minimise((x) => Math.exp(x) - 20 * x, search)).toBeCloseTo(Math.log(20), 2);
  expect(minimise((x) => Math.cosh(x + 4), search)).toBeCloseTo(-4, 2);
  expect(minimise((x) => x, search)).toBe(-10);
});
