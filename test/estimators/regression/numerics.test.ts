import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { matrixFromRows } from "../../../estimators/linalg/matrix.ts";
import { rootMeanSquareError } from "../../../estimators/linalg/statistics.ts";
import { METHOD_NAMES, METHODS } from "../../../estimators/regression/method.ts";
import { fitModel, predictModel } from "../../../estimators/regression/model.ts";
import { drawProblem, training, worstGap } from "../problems.ts";

const counting = (count) => Array.from({ length: count }, (_, index) => index);
const fitAndPredict = (method, rows, target, at = rows) =>
  predictModel(fitModel(method, training(rows, target)), matrixFromRows(at));

describe.each(METHOD_NAMES)("%s", (name) => {
  const method = METHODS[name];

  test("predicts a constant target exactly", () => {
    expect(
      worstGap(
        fitAndPredict(
          method,
          counting(30).map((x) => [x]),
          Array(30).fill(0.1),
          [[3], [99]],
        ),
        [0.1, 0.1],
      ),
    ).toBeLessThan(1e-15);
  });

  test("predicts the middle of the targets from a constant feature", () => {
    const [value] = fitAndPredict(
      method,
      counting(200).map(() => [0.1]),
      counting(200).map((x) => x % 5),
      [[0.1]],
    );
    expect(Math.abs(value - 2)).toBeLessThan(0.25);
  });

  test("stays near the targets of two rows", () => {
    expect(worstGap(fitAndPredict(method, [[1], [2]], [10, 20]), [15, 15])).toBeLessThan(5.1);
  });

  test("learns from duplicate rows and duplicate columns", () => {
    const rows = counting(120).map((x) => [x % 4, x % 4]);
    const target = rows.map(([x]) => 10 * x);
    expect(worstGap(fitAndPredict(method, rows, target), target)).toBeLessThan(1.2);
  });

  test("gives the same prediction in other units", () => {
    const signal = ([a, b]) => Math.sin(5 * a) + b;
    const { rows, target } = drawProblem(120, 2, signal, 0.2);
    // A heavy tail, and a grid whose midpoints are asked for.
    const measured = rows.map(([a, b]) => [Math.exp(12 * a), 2 * Math.round(5 * b)]);
    const asked = [...measured, ...measured.map(([a, b]) => [1.3 * a, b + 1])];
    const converted = (each) => each.map(([a, b]) => [a * 1e-6, b * 1000.7]);
    const other = fitAndPredict(
      method,
      converted(measured),
      target.map((y) => y * 3e7),
      converted(asked),
    );
    expect(
      worstGap(
        other.map((y) => y / 3e7),
        fitAndPredict(method, measured, target, asked),
      ),
    ).toBeLessThan(1e-7);
  });

  test("gives finite answers on any small table, however heavy its tails", () => {
    const value = fc.oneof(
      fc.constantFrom(0, 1, 1e-300, 1e100),
      fc.double({ min: -1e100, max: 1e100, noNaN: true }),
      fc.nat(5),
    );
    const table = fc.array(fc.tuple(value, value, value), { minLength: 2, maxLength: 14 });
    const finite = (rows) =>
      fitAndPredict(
        method,
        rows.map((row) => row.slice(1)),
        rows.map(([y]) => y),
      ).every(Number.isFinite);
    expect(fc.check(fc.property(table, finite), { seed: 1, numRuns: 60 }).counterexample).toBeNull();
  });

  test("refuses one row, and numbers that are not finite", () => {
    expect(() => fitModel(method, training([[1]], [1]))).toThrow("at least 2 rows");
    expect(() => fitModel(method, training([[1], [NaN]], [1, 2]))).toThrow("got NaN");
    expect(() => fitModel(method, training([[1], [2]], [1, 1e200]))).toThrow("got 1e+200");
  });
});

test("least squares recovers a line far from the origin, from nearly collinear columns", () => {
  const rows = counting(50).map((x) => [1.7e9 + x, x + 0.01 * Math.sin(x)]);
  const { slopes } = fitModel(
    METHODS.lr,
    training(
      rows,
      rows.map(([a, b]) => 2 * (a - 1.7e9) - 3 * b),
    ),
  );
  expect(worstGap(slopes, [2, -3])).toBeLessThan(1e-7);
});

test.each([
  ["without noise", ([x]) => Math.sin(6 * x), 0, 1e-4],
  ["with fine structure", ([x]) => Math.sin(60 * x), 0.3, 0.15],
])("GPR recovers a curve %s", (_, signal, noise, allowed) => {
  const unseen = drawProblem(200, 1, signal, 0, 2);
  const model = fitModel(METHODS.gpr, drawProblem(300, 1, signal, noise));
  expect(rootMeanSquareError(predictModel(model, unseen.features), unseen.target)).toBeLessThan(allowed);
});
