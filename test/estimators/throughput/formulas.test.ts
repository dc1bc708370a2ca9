import { expect, test } from "vitest";
import { pftkBps, sqrtBps } from "../../../estimators/throughput/formulas.ts";

const link = {
  rttSeconds: 0.1,
  lossFraction: 0.01,
  rtoSeconds: 0.4,
  mssBytes: 1000,
  packetsPerAck: 1,
  windowBytes: Infinity,
};

test("SQRT sends 1.22 / √p packets a round trip", () => {
  expect(sqrtBps(link)).toBeCloseTo(12.2 * 10 * 8000);
});

// RFC 5348, section 3.1, writes the same equation for b = 1 and T0 = 4 RTT.
test.each([0.0001, 0.01, 0.1, 0.25])("PFTK agrees with TFRC's equation at a loss of %f", (p) => {
  const tfrc = 8000 / (0.1 * (Math.sqrt((2 * p) / 3) + 12 * Math.sqrt((3 * p) / 8) * p * (1 + 32 * p * p)));
  expect(pftkBps({ ...link, lossFraction: p }) / tfrc).toBeCloseTo(1, 12);
});

test("at heavy loss every loss is a timeout", () => {
  // 0.1 s × √(2/3) + 0.4 s × 0.5 × 9 for each packet.
  expect(pftkBps({ ...link, lossFraction: 0.5, packetsPerAck: 2 })).toBeCloseTo(8000 / 1.8816497, 2);
});

test("PFTK stops at a window a round trip", () => {
  expect(pftkBps({ ...link, lossFraction: 0, windowBytes: 65_536 })).toBe(5_242_880);
});
