import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seededChance } from "../../../chance/chance.ts";
import { evaluate } from "../../../harness/estimation/evaluate.ts";
import { tableFromRecords } from "../../../harness/tables/table.ts";
import { formatCsv } from "../../../harness/tables/write-csv.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";

/** 40 cells of 10 repeats. */
function repeats(secondsOf, more = (_row) => ({})) {
  const records = Array.from({ length: 400 }, (_, row) => {
    const cell = row % 40;
    const rttMs = 10 * (cell >> 1);
    return {
      distribution: "poisson",
      rtt_ms: rttMs,
      loss_percent: cell % 2 ? 10 : 1,
      seconds: secondsOf(rttMs, cell, row),
      ...more(row),
    };
  });
  return tableFromRecords("t.csv", records);
}

const errors = ({ results }, target) =>
  Object.fromEntries(results.filter((each) => each.target === target).map(({ method, rmse }) => [method, rmse]));

function bestErrors({ results, baselines }, target) {
  const ofTarget = (scores) => scores.filter((each) => each.target === target);
  return ofTarget(baselines).map(({ distribution }) =>
    Math.min(
      ...ofTarget(results)
        .filter((each) => each.distribution === distribution)
        .map(({ rmse }) => rmse),
    ),
  );
}

test("the reference run shows the paper's findings", async () => {
  const all = await evaluate("paper");
  expect(all.results).toHaveLength(4 * 2 * 7);
  for (const best of bestErrors(all, "rtt")) expect(Math.abs(best - 80)).toBeLessThan(15);
  for (const best of bestErrors(all, "loss")) expect(Math.abs(best - 5.5)).toBeLessThan(1.5);
  for (const { target, rmse } of all.baselines) expect(rmse / (target === "rtt" ? 101 : 8)).toBeCloseTo(1, 1);
  for (const best of bestErrors(await evaluate("paper", { maxLossPercent: 1 }), "rtt")) expect(best).toBeLessThan(62);
});

test("without loss in the times, RTT is read off them and loss is not", async () => {
  const evaluation = await evaluate(repeats((rttMs) => rttMs / 2000));
  expect(errors(evaluation, "rtt").lr).toBeLessThan(1e-9);
  expect(Math.min(...Object.values<number>(errors(evaluation, "loss")))).toBeGreaterThan(4);
  const [{ actual, predicted }] = evaluation.heldOut;
  expect([...predicted.rtt.lr]).toEqual(Array.from(actual.rtt, (value) => expect.closeTo(value, 6)));
});

test("times that only name their cell help on folds over rows, and not on unseen cells", async () => {
  const table = repeats((_, cell) => seededChance(cell)());
  const spread = 10 * Math.sqrt((20 ** 2 - 1) / 12);
  expect(errors(await evaluate(table), "rtt").rt).toBeLessThan(0.5 * spread);
  expect(errors(await evaluate(table, { folds: "cells" }), "rtt").rt).toBeGreaterThan(spread);
});

test("the result does not depend on the number of workers", async () => {
  const table = repeats((rttMs, _, row) => rttMs / 2000 + seededChance(row)() ** -2 / 100);
  expect(await evaluate(table, { workers: 3 })).toEqual(await evaluate(table, { workers: 1 }));
});

test("counts censored repeats, breaks errors down by loss, and uses the message size where it varies", async () => {
  const more = (row) => ({ censored: row < 3, message_bytes: row < 200 ? 1024 : 2048 });
  const evaluation = await evaluate(repeats((rttMs, _, row) => rttMs / 2000 + (row < 200 ? 0 : 0.05), more));
  expect(evaluation).toMatchObject({ censored: 3, cells: 80, features: ["seconds", "message_bytes"] });
  expect(errors(evaluation, "rtt").lr).toBeLessThan(1e-9);
  const { byLoss } = evaluation.baselines.find(({ target }) => target === "loss")!;
  expect(byLoss).toEqual([1, 10].map((lossPercent) => ({ lossPercent, rmse: expect.closeTo(4.5, 0) })));
});

test("says which distribution has too few repeats, and refuses if all have", async () => {
  const table = repeats(
    (rttMs) => rttMs,
    (row) => (row < 2 ? { distribution: "uniform" } : {}),
  );
  expect((await evaluate(table)).notes).toEqual([expect.stringContaining("got 2 of uniform")]);
  await expect(evaluate(table, { maxLossPercent: 0.5 })).rejects.toThrow("none at 0.5 % loss or less");
});

test("stops when told to", async () => {
  const table = repeats((rttMs) => rttMs);
  for (const workers of [1, 2])
    await expect(evaluate(table, { workers, signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
});

test("the command prints both tables, or exits 2 with the place of a fault", async () => {
  const file = join(scratchFolder(), "t.csv");
  const text = formatCsv(repeats((rttMs) => rttMs / 2000));
  writeFileSync(file, text);
  const { stdout } = await mpiwan(["evaluate", file, "--by-loss"]);
  expect(stdout).toContain("cross-validation over rows");
  expect(stdout).toMatch(
    /RTT: RMS error, ms\ndistribution +mean +EOT +GPR +LR +RT +SVM +LR-F +GPR-F +Δ LR-F +Δ GPR-F\npoisson +5\d\.\d/,
  );
  expect(stdout).toContain("percentage points, by loss rate");
  expect(JSON.parse((await mpiwan(["evaluate", file, "--json"])).stdout).results[0]).toMatchObject({
    distribution: "poisson",
    target: "rtt",
    method: "eot",
  });

  writeFileSync(file, `${text}poisson,10,1,-3\n`);
  expect(await mpiwan(["evaluate", file])).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringMatching(/t\.csv:402: seconds must be .*, got "-3"/),
  });
});
