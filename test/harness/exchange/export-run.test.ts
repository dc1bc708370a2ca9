import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parquetReadObjects } from "hyparquet";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { exportRun } from "../../../harness/exchange/export-run.ts";
import { readRun } from "../../../harness/store/read-run.ts";
import { asWorkload, copyRun, isInSmallGrid } from "../../copy-run.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";

const parseCsv = (text) => Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
const jsonRows = async (run, per) => JSON.parse(await exportRun(run, { format: "json", per }));

test("a repeat's row holds both ranks' own times and their mean", async () => {
  const run = readRun("paper");
  const csv = await exportRun(run);
  expect(csv).toMatch(
    /^distribution,rtt_ms,loss_percent,message_bytes,repeat,seconds,rank0_seconds,rank1_seconds,censored,measured_rtt_ms,measured_loss_percent,/,
  );
  const { cell, observation } = run.attempts.find(({ verdict }) => verdict.valid);
  const [first, second] = observation.ranks.map(({ calls }) => calls[2][1] - calls[2][0]);
  expect(parseCsv(csv).find((row) => row.cell === cell && row.repeat === 3)).toMatchObject({
    rank0_seconds: expect.closeTo(first, 6),
    rank1_seconds: expect.closeTo(second, 6),
    seconds: expect.closeTo((first + second) / 2, 6),
    censored: false,
  });
});

test.each(["repeat", "cell"])("CSV, JSON and Parquet hold the same rows, one a %s", async (per) => {
  const run = readRun("paper");
  const rows = await jsonRows(run, per);
  const asDates = rows.map((row) => (row.started_at ? { ...row, started_at: new Date(row.started_at) } : row));
  expect(parseCsv(await exportRun(run, { per }))).toEqual(asDates);
  const file = join(scratchFolder(), "rows.parquet");
  await mpiwan(["export", "paper", "--per", per, "--out", file]);
  expect(await parquetReadObjects({ file: new Uint8Array(readFileSync(file)).buffer })).toEqual(rows);
});

test("a cell's row sums up its repeats, and cells that are invalid or unmeasured are listed too", async () => {
  const edit = (run) => {
    run.attempts = run.attempts.filter(({ verdict }) => verdict.valid).slice(1);
    run.attempts[0].verdict = { valid: false, faults: [{ check: "rtt", message: "too slow" }] };
  };
  const run = readRun(copyRun({ keep: isInSmallGrid, edit }));
  const cells = await jsonRows(run, "cell");
  expect(
    cells
      .filter(({ state }) => state !== "valid")
      .map(({ state, faults }) => `${state} ${faults}`)
      .sort(),
  ).toEqual(["invalid too slow", "unmeasured null"]);
  const cell = cells.find(({ repeats }) => repeats === 10);
  const times = (await jsonRows(run))
    .filter((row) => row.cell === cell.cell)
    .map(({ seconds }) => seconds)
    .sort((a, b) => a - b);
  expect(cell).toMatchObject({
    min_seconds: times[0],
    median_seconds: expect.closeTo((times[4] + times[5]) / 2, 9),
    mean_seconds: expect.closeTo(times.reduce((a, b) => a + b) / 10, 9),
    max_seconds: times[9],
  });
});

test("the loss rate is the one that the device applied, where it could only come near the request", async () => {
  const edit = ({ attempts }) => attempts.forEach(({ observation }) => (observation.reading.appliedLossPercent = 12.5));
  const rows = await jsonRows(readRun(copyRun({ keep: isInSmallGrid, edit })));
  expect(new Set(rows.map((row) => row.loss_percent))).toEqual(new Set([12.5]));
});

test("a name that a spreadsheet would run stays text", async () => {
  const edit = ({ attempts }) => attempts.forEach((attempt) => (attempt.link = '=SUM(1,2)&"x"'));
  const csv = await exportRun(readRun(copyRun({ keep: isInSmallGrid, edit })));
  expect(parseCsv(csv)[0].link).toBe(`'=SUM(1,2)&"x"`);
});

test("a damaged run names the bad record and exports the rest", async () => {
  const folder = copyRun({ keep: isInSmallGrid, edit: ({ attempts }) => attempts.unshift("\0\0\0") });
  const { exitCode, stdout, stderr } = await mpiwan(["export", folder]);
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/attempts\.jsonl:1: skipped/)]);
  expect(new Set(parseCsv(stdout).map(({ cell }) => cell)).size).toBe(12);
});

test.each(["site-pair", "bulk"])("a %s run has cells but no repeats, and the refusal says so", async (kind) => {
  const run = readRun(copyRun({ keep: isInSmallGrid, edit: asWorkload(kind) }));
  await expect(exportRun(run)).rejects.toThrow(`is a ${kind} run`);
  expect(await jsonRows(run, "cell")).toHaveLength(12);
});

test("a full disk is an error", async () => {
  const { exitCode, stderr } = await mpiwan(["export", "paper", "--out", "/dev/full"]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("no space left")]);
});
