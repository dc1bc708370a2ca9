import { expect, test } from "vitest";
import { mean } from "../../../estimators/linalg/statistics.ts";
import { findExtrapolation } from "../../../estimators/regression/encoding.ts";
import { METHODS } from "../../../estimators/regression/method.ts";
import { fitPipeline, predictPipeline, predictRow } from "../../../estimators/regression/pipeline.ts";
import { drawProblem } from "../problems.ts";

const columns = { law: ["a", "b", "a", "b"], x: [1, 2, 4, 8], guess: [5, 1, 7, 2], y: [5, 12, 112, 384] };

test("learns a power law as the logarithm of a ratio, with a factor for each label", () => {
  // y = guess × x², and three times that for b.
  const pipeline = fitPipeline(columns, {
    method: METHODS.lr,
    features: ["law", "x"],
    target: "y",
    log: ["x", "y"],
    offset: "guess",
  });
  expect(predictRow(pipeline, { law: "b", x: 10, guess: 2 }).value).toBeCloseTo(600, 6);
  expect(() => predictRow(pipeline, { law: "c", x: 1, guess: 1 })).toThrow("law must be one of a, b, got c");
  expect(() => predictRow(pipeline, { law: "a", x: 0, guess: 1 })).toThrow("x must be a number above 0, got 0");
  expect(() => predictRow(pipeline, { law: "a", x: 1 })).toThrow("a column named guess");
  expect(() => predictRow(pipeline, { law: "a", x: 1e300, guess: 1 })).toThrow("too far outside");
  expect(findExtrapolation(pipeline.inputs, { x: [0.5, 1, 8, 9] })).toMatchObject([
    { input: { name: "x" }, rows: [0, 3] },
  ]);
});

function drawColumns(count, seed, noiseAt) {
  const { rows, target } = drawProblem(count, 1, () => 0, 1, seed);
  const x = rows.map(([value]) => value);
  return { x, y: x.map((value, row) => 10 * value + noiseAt(value) * target[row]) };
}

const covered = ({ low, high }, { y }) => y.map((value, row) => +(low[row] <= value && value <= high[row]));

test("calibrated intervals cover 90 % of unseen rows, where the noise is small and where it is large", () => {
  const noiseAt = (x) => 0.1 + x;
  const pipeline = fitPipeline(drawColumns(4000, 1, noiseAt), {
    method: METHODS.lr,
    features: ["x"],
    target: "y",
    intervals: true,
  });
  const unseen = drawColumns(8000, 2, noiseAt);
  const hits = covered(predictPipeline(pipeline, unseen), unseen);
  expect(Math.abs(mean(hits.filter((_, row) => unseen.x[row] < 0.5)) - 0.9)).toBeLessThan(0.025);
  expect(Math.abs(mean(hits.filter((_, row) => unseen.x[row] >= 0.5)) - 0.9)).toBeLessThan(0.025);
});

test("a Gaussian process's own intervals cover 90 % under even noise", () => {
  const pipeline = fitPipeline(
    drawColumns(2000, 1, () => 1),
    { method: METHODS.gpr, features: ["x"], target: "y" },
  );
  const unseen = drawColumns(4000, 2, () => 1);
  expect(Math.abs(mean(covered(predictPipeline(pipeline, unseen, { ownVariance: true }), unseen)) - 0.9)).toBeLessThan(
    0.025,
  );
});

test("refuses to calibrate intervals on too few rows", () => {
  expect(() => fitPipeline(columns, { method: METHODS.lr, features: ["x"], target: "y", intervals: true })).toThrow(
    "at least 19 rows",
  );
});
