import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { matrixFromRows } from "../../../estimators/linalg/matrix.ts";
import { rootMeanSquareError } from "../../../estimators/linalg/statistics.ts";
import { gpr, predictVariance } from "../../../estimators/regression/kernel/gpr.ts";
import { METHODS } from "../../../estimators/regression/method.ts";
import { fitModel, predictModel } from "../../../estimators/regression/model.ts";
import { training, worstGap } from "../problems.ts";

const { cases } = JSON.parse(readFileSync(new URL("fixtures/scikit-learn.json", import.meta.url), "utf8"));

// The targets' deviation is about 2.5. Both sides stop the SVM at a gap of 0.001, and the GPR's search short of exact.
const ALLOWED_GAP = { lr: 1e-8, rt: 1e-8, eot: 1e-8, mart: 1e-8, svm: 0.01, gpr: 0.02 };

describe.each(Object.keys(cases))("on %s", (name) => {
  const { x, y, testX, testY, predictions, rmse } = cases[name];
  const predict = (method, rows) => predictModel(fitModel(METHODS[method], training(x, y)), matrixFromRows(rows));

  test.each(Object.keys(predictions))("%s predicts what scikit-learn does", (method) => {
    expect(worstGap(predict(method, method === "mart" ? x : testX), predictions[method])).toBeLessThan(
      ALLOWED_GAP[method],
    );
  });

  test.each(Object.keys(rmse))("%s, which draws at random, has scikit-learn's held-out error", (method) => {
    expect(Math.abs(rootMeanSquareError(predict(method, testX), testY) / rmse[method] - 1)).toBeLessThan(0.03);
  });
});

test.each(["one feature", "three features"])("GPR finds scikit-learn's hyperparameters and variance on %s", (name) => {
  const { x, y, testX, gpr: theirs } = cases[name];
  const model = gpr.fit(METHODS.gpr, training(x, y));
  expect(model.logLikelihood).toBeCloseTo(theirs.logLikelihood, 1);
  expect(Math.sqrt(0.5 / model.gamma) / theirs.lengthScale).toBeCloseTo(1, 1);
  expect(model.noiseVariance / theirs.noiseVariance).toBeCloseTo(1, 1);
  expect(worstGap(predictVariance(model, matrixFromRows(testX)).map(Math.sqrt), theirs.deviation)).toBeLessThan(0.02);
});
