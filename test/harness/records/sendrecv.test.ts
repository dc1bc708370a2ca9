import { expect, test } from "vitest";
import { repeatsOf } from "../../../harness/records/sendrecv.ts";

test("a repeat is the mean of its two ranks' times, which cancels their skew", () => {
  const ranks = [
    {
      calls: [
        [0, 0.1],
        [0.1, 0.1],
      ],
    },
    {
      calls: [
        [0.05, 0.05],
        [0.05, 0.15],
      ],
    },
  ];
  expect(repeatsOf(ranks)).toEqual([
    { seconds: 0.05, rankSeconds: [0.1, 0], censored: false },
    { seconds: 0.05, rankSeconds: [0, 0.1], censored: false },
  ]);
});

test("a call that either rank had not finished is censored, at its lower bound", () => {
  const ranks = [
    { calls: [[0, 1]], runningSince: 1, stoppedAt: 10 },
    { calls: [], runningSince: 0, stoppedAt: 10 },
  ];
  expect(repeatsOf(ranks)).toEqual([
    { seconds: 5.5, rankSeconds: [1, 10], censored: true },
    { seconds: 4.5, rankSeconds: [9, 0], censored: true },
  ]);
});
