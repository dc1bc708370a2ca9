import { expect, test } from "vitest";
import { stacking } from "../../../estimators/fusion/stacking.ts";
import { METHODS } from "../../../estimators/regression/method.ts";
import { drawProblem, training } from "../problems.ts";

const method = { ...METHODS["lr-f"], members: [METHODS.lr, { ...METHODS.rt, minLeaf: 1 }] };
const weights = (problem) => stacking.fit(method, problem).fuser.slopes;

test("a member that only memorises its rows gets no weight", () => {
  const [line, memoriser] = weights(drawProblem(1000, 1, ([x]) => 5 * x, 1));
  expect(Math.abs(line - 1)).toBeLessThan(0.15);
  expect(Math.abs(memoriser)).toBeLessThan(0.15);
});

test("groups keep a member from being paid for rows that it has seen a copy of", () => {
  const { rows, target } = drawProblem(500, 1, ([x]) => 5 * x, 1);
  const groups = Array.from({ length: 2000 }, (_, row) => row % 500);
  const copies = training(
    groups.map((group) => rows[group]),
    groups.map((group) => target[group]),
  );
  expect(weights(copies)[1]).toBeGreaterThan(0.85);
  expect(Math.abs(weights({ ...copies, groups })[1])).toBeLessThan(0.15);
});
