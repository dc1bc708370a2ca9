import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportRun } from "../../../harness/exchange/export-run.ts";
import { importRun } from "../../../harness/exchange/import-run.ts";
import { tableCells } from "../../../harness/exchange/table-cells.ts";
import { readRun } from "../../../harness/store/read-run.ts";
import { repeatRows } from "../../../harness/store/rows.ts";
import { tableFromRecords } from "../../../harness/tables/table.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";
import { IMB } from "./benchmark-samples.ts";

function saved(text) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "times.txt"), text);
  return { file: join(folder, "times.txt"), out: join(folder, "run") };
}

async function importedRows(text, options = {}) {
  const { file, out } = saved(text);
  await importRun(file, { ...options, out });
  return repeatRows(readRun(out));
}

const withoutIds = (rows) => rows.map((row) => ({ ...row, cell: "" }));

test("an export imports to the same rows", async () => {
  const paper = readRun("paper");
  expect(withoutIds(await importedRows(await exportRun(paper)))).toEqual(withoutIds(repeatRows(paper)));
});

test("a benchmark's times keep their kind and the stated link, through a further export and import too", async () => {
  const { file, out } = saved(IMB);
  const { stdout, stderr } = await mpiwan(["import", file, "--out", out, "--rtt-ms", "93", "--loss-percent", "0.1"]);
  expect([stdout, stderr]).toEqual([expect.stringContaining("can't show loss"), expect.stringContaining("time-out")]);
  const run = readRun(out);
  expect(run.manifest).toMatchObject({ origin: "imported", source: "times.txt" });
  expect(
    repeatRows(run).map((row) => [row.time_kind, row.message_bytes, row.seconds, row.rtt_ms, row.loss_percent]),
  ).toEqual([
    ["imb-pingpong", 0, 0.04651025, 93, 0.1],
    ["imb-sendrecv", 8, 0.0466, 93, 0.1],
    ["imb-pingpong", 1024, 0.0465335, 93, 0.1],
  ]);
  expect(await importedRows(await exportRun(run))).toEqual(repeatRows(run));
});

test("a table as a spreadsheet saves it gives the clean table's rows", async () => {
  const clean = "distribution,rtt_ms,loss_percent,seconds\npoisson,93,0.1,0.05\npoisson,93,0.1,0.25\n";
  const typed =
    "\uFEFFMay's runs;;;\r\n\r\nDistribution;RTT (ms);Loss %;Seconds\r\nPoisson;93ms;0,1%;0,05\r\n;;;\r\nPOISSON;93;0,1;250 ms\r\n";
  expect(await importedRows(typed)).toEqual(await importedRows(clean));
});

test("a repeat number that comes again starts another connection", async () => {
  const rows = await importedRows("repeat,seconds\n2,0.2\n1,0.1\n1,0.3\n2,0.4\n");
  expect(rows.map(({ replicate, repeat, seconds }) => [replicate, repeat, seconds])).toEqual([
    [1, 1, 0.1],
    [1, 2, 0.2],
    [2, 1, 0.3],
    [2, 2, 0.4],
  ]);
});

test.each([
  ["rtt_ms,time\n1,2\n", {}, "expected one column named seconds"],
  ["seconds\n1\n-2\n", {}, "times.txt:3: seconds must be"],
  ["loss_percent,seconds\n120,1\n", {}, "loss_percent must be a number from 0 to 100"],
  ["time_kind,seconds\nping,1\n", {}, "time_kind must be one of"],
  ["rtt_ms,seconds\n10,1\n", { rttMs: 20 }, "its rtt_ms is 10, so it can't be imported as 20"],
  ["", {}, "expected a header"],
])("%j is refused with its cause, and nothing is written", async (text, options, message) => {
  const { file, out } = saved(text);
  await expect(importRun(file, { ...options, out })).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});

test("more cells than a run may have are refused", async () => {
  const rows = Array.from({ length: 100_001 }, (_, rtt) => `${rtt},1\n`);
  await expect(importedRows(`rtt_ms,seconds\n${rows.join("")}`)).rejects.toThrow("at most 100000 cells");
});

test("importing again changes nothing, and other times never replace the first", async () => {
  const { file, out } = saved("seconds\n1\n");
  for (let time = 0; time < 2; time++) await importRun(file, { out });
  writeFileSync(file, "seconds\n2\n");
  await expect(importRun(file, { out })).rejects.toThrow("holds other times");
  expect(readRun(out).attempts.map(({ observation }) => observation.repeats)).toEqual([
    [{ seconds: 1, censored: false }],
  ]);
});

test("grouping into cells loses no time, and leaves each with its own setting", () => {
  const record = fc.record({ rtt_ms: fc.nat(3), repeat: fc.nat(3), replicate: fc.nat(1), seconds: fc.nat(1000) });
  fc.assert(
    fc.property(fc.array(record, { minLength: 1 }), (records) => {
      const found = tableCells(tableFromRecords("t", records)).flatMap(({ workload, observation }) =>
        observation.repeats.map(({ seconds }) => `${workload.rttMs} ${seconds}`),
      );
      expect(found.sort()).toEqual(records.map((each) => `${each.rtt_ms} ${each.seconds}`).sort());
    }),
    { seed: 1 },
  );
});
