import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { replayRun } from "../../../harness/campaign/replay.ts";
import { readRun } from "../../../harness/store/read-run.ts";
import { repeatRows } from "../../../harness/store/rows.ts";
import { copyRun, isInSmallGrid } from "../../copy-run.ts";
import { CLI, mpiwan, scratchFolder } from "../../run-cli.ts";

const newFolder = () => join(scratchFolder(), "replay");
const rowsOf = (run) => repeatRows(readRun(run));
const SUBSET = { name: "part", rttMs: [11, 93], lossPercent: [10], lossDistribution: ["uniform"] };

test("a replay has the recording's rows and links, sends a live run's events, and is marked as a replay", async () => {
  const [out, events, paper] = [newFolder(), [], readRun("paper")];
  const result = await replayRun("paper", { out, onEvent: ({ type }) => events.push(type) });
  expect(result).toMatchObject({ state: "complete", progress: { total: 176, valid: 176 } });
  expect(rowsOf(out)).toEqual(repeatRows(paper));
  expect(readRun(out).manifest).toMatchObject({ origin: "replay", source: "paper", links: paper.manifest.links });
  expect(events).toEqual([
    "run-started",
    ...paper.manifest.links.map(() => "link-opened"),
    ...paper.attempts.flatMap(() => ["cell-started", "attempt-finished"]),
    "run-finished",
  ]);
});

test("a replay keeps the recorded verdicts, and an invalid cell stays invalid", async () => {
  const verdict = { valid: false, faults: [{ check: "overload", message: "by an older rule" }] };
  const edit = ({ attempts }) =>
    attempts.filter(({ cell }) => cell === attempts[0].cell).forEach((each) => (each.verdict = verdict));
  const [recording, out] = [copyRun({ keep: isInSmallGrid, edit }), newFolder()];
  expect((await replayRun(recording, { out })).progress).toMatchObject({ valid: 11, invalid: 1 });
  expect(rowsOf(out)).toEqual(rowsOf(recording));
});

test("a subset need not repeat the recording's seed, budget or congestion control", async () => {
  const out = newFolder();
  await replayRun("paper", { out, campaign: { ...SUBSET, seed: 9, cellBudgetSeconds: 5 } });
  const wanted = (row) => row.distribution === "uniform" && row.loss_percent === 10 && [11, 93].includes(row.rtt_ms);
  expect(rowsOf(out)).toEqual(rowsOf("paper").filter(wanted));
  expect(readRun(out).manifest.campaign).toMatchObject({ seed: 1, cellBudgetSeconds: 120 });
});

test.each([
  [{ rttMs: [11, 12] }, /lacks 1 of the cells[^]*10 % loss, 12 ms/],
  [{ congestionControl: ["bbr"] }, /lacks 2 of the cells[^]*bbr/],
  [{ repeats: 11 }, /lacks 2 of the cells[^]*11 repeats/],
  [{ replicates: 2 }, /lacks 2 of the cells[^]*replicate 2/],
])("cells that the recording lacks are named, and nothing is written: %j", async (change, message) => {
  const out = newFolder();
  await expect(replayRun("paper", { out, campaign: { ...SUBSET, ...change } })).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});

test("a paced replay waits, can be interrupted, and plays from the start the next time", async () => {
  const [recording, out, stop] = [copyRun({ keep: isInSmallGrid }), newFolder(), new AbortController()];
  const onEvent = ({ type }) => type === "cell-started" && setTimeout(() => stop.abort(), 20);
  const stopped = await replayRun(recording, { out, speed: 0.001, signal: stop.signal, onEvent });
  expect(stopped).toMatchObject({ state: "interrupted", progress: { valid: 0 } });
  for (let time = 0; time < 2; time++) await replayRun(recording, { out, speed: 1e5 });
  expect(readRun(out).attempts).toHaveLength(readRun(recording).attempts.length);
});

test("a replay never overwrites a measurement, its own recording or another recording's replay", async () => {
  const [recording, out] = [copyRun({ keep: isInSmallGrid }), newFolder()];
  await replayRun(recording, { out });
  const later = copyRun({
    keep: isInSmallGrid,
    edit: ({ attempts }) => (attempts[0].startedAt = "2040-01-01T00:00:00Z"),
  });
  await expect(replayRun(recording, { out: recording })).rejects.toThrow("holds another campaign");
  await expect(replayRun(out, { out })).rejects.toThrow("is the recording itself");
  await expect(replayRun(later, { out })).rejects.toThrow("holds attempts that this recording lacks");
  expect(rowsOf(out)).toEqual(rowsOf(recording));
});

test("a damaged recording names its bad record and the cell that it cost, and yields the rest", async () => {
  let lost;
  const edit = (run) => {
    run.attempts = run.attempts.filter(({ verdict }) => verdict.valid);
    lost = run.attempts.splice(2, 1, '{"cell": "poi')[0].cell;
  };
  const [recording, out] = [copyRun({ keep: isInSmallGrid, edit }), newFolder()];
  const { exitCode, stdout, stderr } = await mpiwan(["replay", recording, "--out", out]);
  expect(stderr).toMatch(/attempts\.jsonl:3: skipped/);
  expect(stderr).toContain(lost);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("11 of 12 cells valid")]);
  expect(rowsOf(out)).toEqual(rowsOf(recording));
});

test("when the disk fills, the error is clear and the cells written so far are whole", async () => {
  const out = newFolder();
  const limited = ["-c", 'ulimit -f 400; exec "$@"', "sh", process.execPath, CLI, "replay", "paper", "--out", out];
  const { exitCode, stderr } = await execa("sh", limited, { reject: false });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`Can't write to ${out}`)]);
  expect(readRun(out).damage).toEqual([]);
  expect(readRun(out).attempts.length).toBeGreaterThan(10);
});

test("a file in the way of the run's folder is left alone", async () => {
  const file = newFolder();
  writeFileSync(file, "mine");
  await expect(replayRun("paper", { out: join(file, "run") })).rejects.toThrow("Can't write to");
  expect(readFileSync(file, "utf8")).toBe("mine");
});
