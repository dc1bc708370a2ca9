import { randomLogNormal } from "d3-random";
import { expect, test } from "vitest";
import { seededChance } from "../../../chance/chance.ts";
import { compareSamples } from "../../../estimators/comparison/compare-samples.ts";
import { holmAdjusted } from "../../../estimators/comparison/holm.ts";
import { pairedDifference, welchDifference } from "../../../estimators/comparison/mean-difference.ts";
import { studentReach95, studentTail } from "../../../estimators/comparison/student.ts";

// The expected values of Student's t are SciPy's.
test.each([
  [1, 1, 0.5],
  [2.5, 2, 0.12961172022151082],
  [0.3, 3, 0.783763292039919],
  [6, 7, 0.0005422583420028105],
  [4, 8, 0.003949772803445323],
  [2, 175, 0.04704696415186752],
])("the tail beyond t = %d with %d degrees of freedom", (t, freedom, tail) => {
  expect(studentTail(t, freedom)).toBeCloseTo(tail, 12);
});

test("a 95 % interval reaches as far as the tables say", () => {
  expect([1, 4, 100].map(studentReach95)).toEqual(
    [12.706205, 2.776445, 1.983972].map((each) => expect.closeTo(each, 5)),
  );
});

test("the paired test, and Welch's with its degrees of freedom rounded down, agree with SciPy", () => {
  const close = (low, high, p) => ({
    low: expect.closeTo(low, 5),
    high: expect.closeTo(high, 5),
    pValue: expect.closeTo(p, 5),
  });
  expect(pairedDifference([0.2, 0.5, -0.1, 0.4, 0.3], 0)).toEqual(close(-0.025853, 0.545853, 0.064986));
  const samples = { a: [1, 2, 3, 2], b: [5, 7, 9, 6], leastVariance: 0 };
  expect(welchDifference([samples], 0)).toEqual(close(4.75 - 2.627863, 4.75 + 2.627863, 0.007393));
});

test("Holm's correction steps down and never reorders", () => {
  expect(holmAdjusted([0.04, 0.01, 0.03, 0.6])).toEqual(
    [0.09, 0.04, 0.09, 0.6].map((each) => expect.closeTo(each, 12)),
  );
});

test("times without scatter differ only beyond the tolerance, and stay finite", () => {
  const pair = (b) => ({ a: [1, 1], b: [b, b], tolerance: 0.01, kin: "" });
  const { pairs } = compareSamples([pair(1), pair(1.005), pair(2)], []);
  expect(pairs.map(({ different }) => different)).toEqual([false, false, true]);
  expect(pairs[2]).toMatchObject({ ratio: 2, low: 2, high: 2 });
});

test.each([1, 3])("with %d replicates, intervals cover the true ratio 95 times in 100", (replicates) => {
  const draw = randomLogNormal.source(seededChance(1))(0, 0.3);
  const sample = (scale) => Array.from({ length: replicates }, () => scale * draw());
  const covered = Array.from({ length: 1000 }, () => {
    const pairs = [1, 5, 20, 90, 300].map((time) => ({
      a: sample(time),
      b: sample(1.5 * time),
      tolerance: 0,
      kin: `${time}`,
    }));
    const [{ low, high }] = compareSamples(pairs, [[0, 1, 2, 3, 4]]).groups;
    return low < 1.5 && 1.5 < high;
  }).filter(Boolean).length;
  expect(covered).toBeGreaterThan(930);
  expect(covered).toBeLessThan(985);
});
