import { expect, test } from "vitest";
import { describeGaps, followSameLaw, gapsBetween } from "../../../harness/doctor/gaps.ts";

const evenly = (least, most, count) => Array.from({ length: count }, (_, at) => least + (at % (most - least + 1)));

test("gaps fall into bins a quarter of the nominal gap wide, and the last takes the rest", () => {
  const { count, meanPackets, histogram } = describeGaps(gapsBetween([10, 11, 36, 136, 1010]), 100);
  expect([count, meanPackets]).toEqual([4, 250]);
  expect(histogram.filter((bin) => bin.count > 0).map(({ fromPackets }) => fromPackets)).toEqual([0, 25, 100, 300]);
});

test("laws with one mean are told apart by their shape", () => {
  expect(followSameLaw(evenly(1, 199, 3 * 199), evenly(1, 199, 5000))).toBe(true);
  expect(followSameLaw(evenly(50, 150, 500), evenly(1, 199, 5000))).toBe(false);
  expect(followSameLaw(evenly(100, 100, 500), evenly(1, 199, 5000))).toBe(false);
});
