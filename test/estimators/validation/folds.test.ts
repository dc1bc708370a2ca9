import fc from "fast-check";
import { expect, test } from "vitest";
import { makeFolds } from "../../../estimators/validation/folds.ts";

test("every row is tested once, and never beside its own group in training", () => {
  const labels = fc.array(fc.nat(12), { minLength: 2, maxLength: 60 }).filter((groups) => new Set(groups).size > 1);
  const property = fc.property(labels, fc.nat(), (groups, seed) => {
    const folds = makeFolds(groups.length, 5, seed, groups);
    expect(folds.flatMap((fold) => [...fold.test]).sort((a, b) => a - b)).toEqual([...groups.keys()]);
    for (const fold of folds) {
      const tested = new Set(Array.from(fold.test, (row) => groups[row]));
      expect([...fold.train]).toEqual([...groups.keys()].filter((row) => !tested.has(groups[row])));
    }
  });
  fc.assert(property, { seed: 1 });
});

test("folds over rows are even", () => {
  expect(makeFolds(23, 5, 1).map((fold) => fold.test.length)).toEqual([5, 5, 5, 4, 4]);
});

test("one group can't be held out", () => {
  expect(() => makeFolds(3, 5, 1, [7, 7, 7])).toThrow("at least 2 groups");
});
