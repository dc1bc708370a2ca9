import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fitLinkModel } from "../../../estimators/link/link-model.ts";
import { importRun } from "../../../harness/exchange/import-run.ts";
import { estimateFrom } from "../../../harness/site-pair/estimate-from.ts";
import { shippedPath } from "../../../harness/records/shipped.ts";
import { examplesOf } from "../../../harness/site-pair/calibrate.ts";
import { describeEstimate } from "../../../harness/site-pair/describe.ts";
import { estimateFromProbe } from "../../../harness/site-pair/from-probe.ts";
import { estimateCells } from "../../../harness/site-pair/from-run.ts";
import { openModels } from "../../../harness/site-pair/model-file.ts";
import { readRun } from "../../../harness/store/read-run.ts";
import { atRandom, simulatedProbe } from "../../estimators/link/simulated-path.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";

const model = openModels().link();
const USUAL = { mpi: "Open MPI", mtu: 1500 };
const holds = ({ low, high }, truth) => low <= truth && truth <= high;
const share = (items, passes) => items.filter(passes).length / items.length;

function fileWith(text) {
  const path = join(scratchFolder(), "input.txt");
  writeFileSync(path, text);
  return path;
}

test.each([
  [false, 1.5],
  [true, 2],
])(
  "trained on half of the calibration run, the other half's links are estimated well (timing only: %s)",
  (timingOnly, factor) => {
    const examples = examplesOf(readRun("calibration"));
    const half = fitLinkModel(examples.filter((_, index) => index % 2 === 0));
    const unseen = examples
      .filter((_, index) => index % 2 === 1)
      .map((truth) => ({ truth, ...estimateFromProbe(half, truth.trace, truth, timingOnly) }));
    const lossy = unseen.filter(({ truth }) => truth.lossPercent >= 0.1);

    expect(share(unseen, ({ truth, rttMs }) => Math.abs(rttMs.value - truth.rttMs) < 1)).toBe(1);
    expect(share(unseen, ({ truth, lossPercent }) => holds(lossPercent, truth.lossPercent))).toBeGreaterThan(0.85);
    const isClose = ({ truth, lossPercent }) =>
      Math.abs(Math.log(lossPercent.value / truth.lossPercent)) < Math.log(factor);
    expect(share(lossy, isClose)).toBeGreaterThanOrEqual(0.95);
  },
);

test("calibrate --from remakes the shipped model", async () => {
  const out = join(scratchFolder(), "model.json");
  const { exitCode, stderr } = await mpiwan(["calibrate", "--from", "calibration", "--out", out]);
  const losses = (options) => estimateCells("calibration", options).cells.map(({ lossPercent }) => lossPercent.value);

  expect(exitCode, stderr).toBe(0);
  expect(losses({ model: out })).toEqual(losses({}).map((value) => expect.closeTo(value, 3)));
  expect(model.covers.congestionControls).toEqual(["bbr", "cubic", "reno"]);

  writeFileSync(out, readFileSync(out, "utf8").replace(/"stretch":[\d.]+/, '"stretch":0'));
  expect(() => openModels(out).link()).toThrow(/damaged at loss.counters.stretch/);
});

test("with no drops the answer is an upper bound, and the budget that would tell more", () => {
  const estimate = estimateFromProbe(model, simulatedProbe().trace, USUAL, false);

  // The exact 95 % bound for no drops in n packets is 3 / n.
  expect(estimate.lossPercent).toMatchObject({ value: 0, low: 0 });
  expect(estimate.lossPercent.high).toBeGreaterThan(300 / estimate.loss.packets);
  expect(estimate.lossPercent.high).toBeLessThan(500 / estimate.loss.packets);
  expect(describeEstimate(estimate)[1]).toMatch(/below 0.0\d+ % each way/);
  expect(estimate.notes[0]).toMatch(/--budget 200s/);
});

test.each([
  ["congestion control vegas", { congestionControl: ["vegas", "vegas"] }, USUAL, 100],
  ["MPICH", {}, { ...USUAL, mpi: "MPICH" }, 100],
  ["an MTU of 9000", {}, { ...USUAL, mtu: 9000 }, 100],
  ["an RTT of 700 ms", {}, USUAL, 700],
])("with %s the answer stays right, and says why its interval is wider", (reason, change, setting, rttMs) => {
  const { trace, dropped } = simulatedProbe({ rttMs, isDropped: atRandom(0.05) });
  const estimate = estimateFromProbe(model, { ...trace, ...change }, setting, false);
  const [drops, { packets }] = [dropped.forward + dropped.reverse, estimate.loss];

  expect(estimate.notes.join()).toContain(`not trained on ${reason}`);
  expect(estimate.rttMs.value).toBeCloseTo(rttMs, 1);
  expect(estimate.lossPercent.value).toBeCloseTo((100 * drops) / packets, 1);
  expect(estimate.lossPercent.high).toBeGreaterThan((100 * (drops + 2 * Math.sqrt(drops))) / packets);
});

test("a campaign's run gives an estimate a cell, from its counters", async () => {
  const { stdout } = await mpiwan(["estimate", "--from", "paper", "--json"]);
  const { cells } = JSON.parse(stdout);

  expect(cells).toHaveLength(176);
  expect(share(cells, ({ rttMs, condition }) => Math.abs(rttMs.value - condition.rttMs) <= 1)).toBe(1);
  expect(share(cells, ({ lossPercent, condition }) => holds(lossPercent, condition.loss.percent))).toBeGreaterThan(
    0.85,
  );
});

test("a list of times gets the paper's estimators, with intervals as wide as their errors", async () => {
  const path = fileWith("0.093\n0.19\n0.6\n");
  const [json, text] = await Promise.all(
    [["--json"], ["--members"]].map((flag) => mpiwan(["estimate", "--from", path, ...flag])),
  );
  const { rttMs, lossPercent, times } = JSON.parse(json.stdout);

  expect(times.map(({ seconds }) => seconds)).toEqual([0.093, 0.19, 0.6]);
  expect(rttMs.high - rttMs.low).toBeGreaterThan(100);
  expect(lossPercent.high - lossPercent.low).toBeGreaterThan(5);
  for (const method of ["EOT", "GPR", "LR", "RT", "SVM", "LR-F", "GPR-F"])
    expect(text.stdout).toContain(`\n${method} `);
});

test("a benchmark's loop means give the RTT, twice their latency, and no loss", async () => {
  const table = "# OSU MPI Latency Test v7.0\n# Size          Latency (us)\n1 25010.00\n8 25020.00\n1048576 90000.00\n";
  const { rttMs, lossPercent, notes } = JSON.parse(
    (await mpiwan(["estimate", "--from", fileWith(table), "--json"])).stdout,
  );

  expect(rttMs.value).toBeCloseTo(50.02);
  expect(lossPercent).toBeNull();
  expect(notes[0]).toMatch(/hide the stalls/);

  const out = join(scratchFolder(), "run");
  await importRun(fileWith(table), { out });
  expect(estimateFrom(out).rttMs).toEqual(rttMs);
});

test("imported loop means of several links give an RTT for each", async () => {
  const table = "rtt_ms,message_bytes,time_kind,seconds\n20,8,osu-latency,0.01\n200,8,osu-latency,0.1\n";
  const out = join(scratchFolder(), "run");
  await importRun(fileWith(table), { out });

  expect(estimateFrom(out).cells.map(({ rttMs }) => rttMs.value)).toEqual([20, 200]);
});

test.each([
  [["estimate", "one"], /either two hosts, or --from/],
  [["estimate", "a.invalid", "a.invalid"], /two different hosts/],
  [["estimate", "a.invalid", "b.invalid", "--budget", "5ms"], /from 1s to 1h/],
  [["estimate", "a.invalid", "b.invalid", "--interface", "eth0;ls"], /interface's name/],
  [["estimate", "--", "-oProxyCommand=x", "b.invalid"], /ssh destination/],
  [["estimate", "--from", "paper", "--budget", "5s"], /cannot be used with/],
  [
    ["estimate", "a.invalid", "b.invalid", "--model", shippedPath("models/site-pair-times.json.gz")],
    /expected a site-pair model/,
  ],
  [["calibrate", "--campaign", "paper", "--out", "model.json"], /workload: site-pair/],
  [["calibrate", "--out", "absent/model.json"], /folder that can be written/],
])("%j is refused as bad input", async (words, message) => {
  const { exitCode, stderr } = await mpiwan(words, { cwd: scratchFolder() });

  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
});
