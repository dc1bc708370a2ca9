import fc from "fast-check";
import { expect, test } from "vitest";
import { accuracyOf } from "../../../estimators/throughput/accuracy.ts";
import { shippedPath } from "../../../harness/records/shipped.ts";
import { expectedThroughput } from "../../../harness/throughput/expected-throughput.ts";
import { SHIPPED_ALGORITHMS } from "../../../harness/throughput/model-file.ts";
import { predictThroughput } from "../../../harness/throughput/predict.ts";
import { readExamples } from "../../../harness/throughput/read-sessions.ts";
import { mpiwan } from "../../run-cli.ts";
import { TEST } from "./tables.ts";

const powerOfTen = (least, most) => fc.double({ min: least, max: most, noNaN: true }).map((power) => 10 ** power);

test("no end of any prediction exceeds the capacity, or the window over the RTT", () => {
  const query = fc.record({
    rttMs: powerOfTen(-2, 4),
    lossPercent: fc.oneof(powerOfTen(-6, 2), fc.constantFrom(0, 100)),
    congestionControl: fc.constantFrom(...SHIPPED_ALGORITHMS),
    capacityMbps: powerOfTen(-2, 5),
    mssBytes: powerOfTen(2, 4),
    windowBytes: powerOfTen(3, 10),
  });
  fc.assert(
    fc.property(query, (asked) => {
      const { low, value, high } = predictThroughput(asked).throughputMbps;
      const ceiling = Math.min(asked.capacityMbps, (0.008 * asked.windowBytes) / asked.rttMs);
      expect(0 <= low && low <= value && value <= high && high <= ceiling * (1 + 1e-12)).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ["cubic", shippedPath("runs/throughput/held-out")],
  ["bbr", shippedPath("runs/throughput/held-out")],
  ["newreno", TEST],
])("on %s transfers that it never saw, the shipped model beats PFTK and its intervals cover", async (name, source) => {
  const examples = (await readExamples(source)).examples.filter((each) => each.congestionControl === name);
  const real = Float64Array.from(examples, ({ throughputBps }) => throughputBps / 1e6);
  const predictions = examples.map(({ path: { rttSeconds, lossFraction, mssBytes, capacityBps } }) =>
    predictThroughput({
      rttMs: 1000 * rttSeconds,
      lossPercent: 100 * lossFraction,
      congestionControl: name,
      mssBytes,
      capacityMbps: capacityBps < Infinity ? capacityBps / 1e6 : undefined,
    }),
  );
  const unfriendly = (of) => accuracyOf(Float64Array.from(predictions, of), real).unfriendlyShare;
  expect(unfriendly((each) => each.throughputMbps.value)).toBeLessThan(unfriendly((each) => each.pftkMbps));
  const covered = predictions.filter(({ throughputMbps: { low, high } }, row) => low <= real[row] && real[row] <= high);
  expect(covered.length / real.length).toBeGreaterThan(0.8);
});

test("BBR shrugs off a loss that starves CUBIC", () => {
  const [cubic, bbr] = ["CUBIC", "bbr"].map((congestionControl) =>
    predictThroughput({ rttMs: 60, lossPercent: 1, capacityMbps: 50, congestionControl }),
  );
  expect(bbr.throughputMbps.low).toBeGreaterThan(3 * cubic.throughputMbps.high);
  expect([cubic.limitedBy, bbr.limitedBy]).toEqual(["loss", "capacity"]);
});

test("the timeout loss rate is estimated, and one that is given counts", () => {
  const query = { rttMs: 300, lossPercent: 12, congestionControl: "newreno" };
  const estimated = predictThroughput(query);
  expect(estimated.timeoutLossPercent).toSatisfy((percent) => percent > 0.5 && percent < 12);
  expect(estimated.assumptions).toContain("an estimated timeout loss rate");
  const [few, many] = [1, 6].map((timeoutLossPercent) => predictThroughput({ ...query, timeoutLossPercent }));
  expect(few.throughputMbps.value).toBeGreaterThan(1.5 * many.throughputMbps.value);
});

test("an uncertain loss widens the interval; an unknown loss or algorithm gives no answer", () => {
  const rttMs = { value: 90, low: 90, high: 90 };
  const exact = predictThroughput({ rttMs: 90, lossPercent: 0.1 }).throughputMbps;
  const lossPercent = { value: 0.1, low: 0.02, high: 0.4 };
  const wide = expectedThroughput({ rttMs, lossPercent }).throughputMbps;
  expect([wide.low < 0.9 * exact.low, wide.value, wide.high > 1.1 * exact.high]).toEqual([true, exact.value, true]);
  expect(expectedThroughput({ rttMs, lossPercent: null })).toBeUndefined();
  expect(expectedThroughput({ rttMs, lossPercent }, { congestionControl: "htcp" })).toBeUndefined();
});

test("the command warns outside the data, and only there", async () => {
  const predict = (...more) => mpiwan(["throughput", "predict", "--rtt-ms", "93", "--loss-percent", "0.5", ...more]);
  const [inside, outside, unknown] = await Promise.all([
    predict("--capacity-mbps", "50", "--json"),
    predict("--capacity-mbps", "10000", "--mss", "8948"),
    predict("--congestion-control", "vegas"),
  ]);
  expect(JSON.parse(inside.stdout)).toMatchObject({ congestionControl: "cubic", warnings: [] });
  expect(outside.stdout).toMatch(/MSS of 8948 bytes is outside[^]*capacity of 10000 Mb\/s is outside/);
  expect(unknown).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("cubic, bbr, reno, newreno") });
});

test.each([{ rttMs: 0 }, { rttMs: NaN }, { lossPercent: 101 }, { lossPercent: undefined }, { capacityMbps: -1 }])(
  "%o is refused",
  (bad) =>
    expect(() => predictThroughput({ rttMs: 10, lossPercent: 1, ...bad })).toThrow(`${Object.keys(bad)[0]} must be`),
);

test("a capacity that the probe saw caps the answer, and one that it only bounded widens the interval", () => {
  const link = { rttMs: { value: 30, low: 30, high: 30 }, lossPercent: { value: 0.1, low: 0.1, high: 0.1 } };
  const expected = (reached, capacityMbps?) =>
    expectedThroughput({ ...link, capacity: { leastMbps: 10, reached } }, { congestionControl: "bbr", capacityMbps });
  expect(expected("yes").throughputMbps).toSatisfy(({ value, high }) => value > 8 && high <= 10);
  expect(expected("unknown").throughputMbps).toSatisfy(({ low, high }) => low < 10 && high > 300);
  expect(expected("unknown").warnings.join()).toContain("hid the capacity");
  expect(expected("yes", 50).throughputMbps.value).toBeGreaterThan(35);
});
