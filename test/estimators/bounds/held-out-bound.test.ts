import { expect, test } from "vitest";
import { seededChance } from "../../../chance/chance.ts";
import { heldOutBound } from "../../../estimators/bounds/held-out-bound.ts";

/** The truth alternates between 0 and 10. One member always says 5, so its mean squared error is 25. */
function predictions(count, fuse) {
  const actual = Float64Array.from({ length: count }, (_, row) => 10 * (row % 2));
  const members = [actual.map(() => 5), actual.map((value) => 10 - value)];
  return { actual, members, fuser: actual.map(fuse), groups: [...actual.keys()], folds: 5 };
}

test("the confidence is Hoeffding's for the smallest fold, over both tails of each member", () => {
  const bound = heldOutBound(
    predictions(5004, (value) => Math.abs(value - 3)),
    0.1,
  );
  expect(bound.delta).toBeCloseTo(25 - 9, 9);
  expect(bound.epsilon).toBe(10);
  // 1,000 values in a range of 200.
  expect(bound.confidence).toBeCloseTo(1 - 4 * Math.exp((-2 * 1000 * 10 ** 2) / 200 ** 2), 12);
});

test("the stated number of groups, or the stated epsilon, is just what 90 % takes", () => {
  const confidence = (count, share) => heldOutBound(predictions(count, Number), share).confidence;
  const { groupsFor90, epsilonAt90 } = heldOutBound(predictions(500, Number), 0.2);
  expect(confidence(groupsFor90, 0.2)).toBeGreaterThanOrEqual(0.9);
  expect(confidence(groupsFor90 - 1, 0.2)).toBeLessThan(0.9);
  expect(confidence(500, epsilonAt90 / 100)).toBeCloseTo(0.9, 12);
});

test("more repeats on the same connections buy no confidence, and a wild estimate is clipped", () => {
  const many = predictions(50_000, () => 1e9);
  const bound = heldOutBound({ ...many, groups: many.groups.map((row) => row % 44) }, 0.1);
  expect(bound).toMatchObject({ groups: 44, confidence: 0, delta: expect.closeTo(25 - 50, 6) });
});

test("the bound holds where errors scatter as widely as they can", () => {
  const chance = seededChance(1);
  const guess = (value) => (chance() < 0.5 ? value : 10 - value);
  const trials = Array.from({ length: 500 }, () => {
    const { actual, fuser, groups } = predictions(100, guess);
    return heldOutBound({ actual, members: [fuser.map((value) => 10 - value)], fuser, groups, folds: 1 }, 0.2);
  });
  const within = trials.filter(({ delta, epsilon }) => Math.abs(delta) < epsilon).length / trials.length;
  expect(trials[0].confidence).toBeGreaterThan(0.7);
  expect(within).toBeGreaterThan(trials[0].confidence);
});

test("a constant target has no bound", () => {
  expect(heldOutBound({ ...predictions(10, Number), actual: new Float64Array(10) }, 0.1)).toBeUndefined();
});
