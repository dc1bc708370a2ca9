import { expect, test } from "vitest";
import { accuracyOf } from "../../../estimators/throughput/accuracy.ts";

const of = (predicted, real) => accuracyOf(Float64Array.from(predicted), Float64Array.from(real));

test("the ratios are those of the paper's example in Section 3.2", () => {
  const [first, second] = [of([1.5, 0.05], [1, 1]), of([0.8, 0.7], [1, 1])];
  expect([first.ratio.mean, first.absoluteRatio.mean]).toEqual([0.775, 10.75]);
  expect(second.ratio.mean).toBeCloseTo(0.75);
  expect(second.absoluteRatio.mean).toBeCloseTo(1.34);
});

test("MSE is in (Mb/s)², and R² is 1 − SSE/SST", () => {
  const { mse, r2 } = of([2e6, 2e6, 6e6], [1e6, 3e6, 5e6]);
  expect(mse).toBeCloseTo(1);
  expect(r2).toBeCloseTo(1 - 3 / 8);
});

test("unfriendly is beyond 1.78, and under or over beyond 3", () => {
  const predicted = [1, 1.78, 1.79, 0.55, 3, 3.01, 0.33, 0.1];
  expect(of(predicted, Array(8).fill(1))).toMatchObject({
    unfriendlyShare: 6 / 8,
    overShare: 1 / 8,
    underShare: 2 / 8,
  });
});
