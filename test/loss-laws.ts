import { expect } from "vitest";

export const lossOf = (distribution, percent, changes = {}) => ({
  distribution,
  percent,
  direction: "both",
  seed: 1,
  gaussianDeviation: 0.25,
  burstPackets: 3,
  ...changes,
});

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const gapsBetween = (positions) => positions.slice(1).map((position, index) => position - positions[index]);

/** The normal distribution function, to 2e-4 (Page 1977). */
const normal = (z) => 1 / (1 + Math.exp(-1.5976 * z * (1 + 0.04417 * z * z)));

/** The chance of a gap of at most `gap`, from each law's textbook form. */
const CUMULATIVE = {
  periodic: (gap, meanGap) => (gap >= meanGap ? 1 : 0),
  uniform: (gap, meanGap) => Math.min(1, gap / (2 * meanGap - 1)),
  poisson: (gap, meanGap) => 1 - (1 - 1 / meanGap) ** gap,
  gaussian: (gap, meanGap) => normal((gap + 0.5 - meanGap) / (meanGap / 4)),
  // Bursts of 3 on average, so two gaps in three are 1.
  bursty: (gap, meanGap) => 1 - (1 - 1 / (3 * (meanGap - 1))) ** (gap - 1) / 3,
};

/** Kolmogorov-Smirnov at the 0.1 % level. */
export function expectGapsOfLaw(gaps, distribution, meanGap) {
  let distance = 0;
  for (let gap = 1; gap <= 8 * meanGap; gap++) {
    const share = gaps.filter((each) => each <= gap).length / gaps.length;
    distance = Math.max(distance, Math.abs(share - CUMULATIVE[distribution](gap, meanGap)));
  }
  expect(distance, `distance from the ${distribution} law`).toBeLessThan(1.95 / Math.sqrt(gaps.length));
}
