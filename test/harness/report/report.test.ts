import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importRun } from "../../../harness/exchange/import-run.ts";
import { reportRun } from "../../../harness/report/run/report-run.ts";
import { asWorkload, copyRun, isInSmallGrid } from "../../copy-run.ts";
import { scratchFolder } from "../../run-cli.ts";
import { IMB } from "../exchange/benchmark-samples.ts";

async function report(run, options = {}) {
  const out = join(scratchFolder(), "report.html");
  const { findings, bounds } = await reportRun(run, { out, workers: 1, ...options });
  const html = readFileSync(out, "utf8")
    .split("<script>")[0]
    .replace(/ data-exports="[^"]*"/g, "");
  expect(html).not.toMatch(/NaN|Infinity|undefined/);
  return {
    text: findings.join("\n"),
    bounds,
    html,
    names: [...html.matchAll(/<figure id="([^"]+)"/g)].map(([, name]) => name),
  };
}

async function imported(text) {
  const file = join(scratchFolder(), "times.txt");
  writeFileSync(file, text);
  return (await importRun(file, { out: `${file}.run` })).folder;
}

test.each([0, 1, 2, 30])("a run in progress has a report after %d cells, which says what is missing", async (done) => {
  const edit = (run) =>
    (run.attempts = [...run.attempts.filter(({ verdict }) => verdict.valid).slice(0, done), '{"cell":"uni']);
  const { text, names, html } = await report(copyRun({ edit }));
  expect(text).toContain(`${176 - done} cells not yet measured and 1 unreadable record`);
  expect(html).toContain(`attempts.jsonl:${done + 1}: skipped`);
  expect(names.includes("time-traces")).toBe(done > 0);
});

test("a target that the run does not vary is not estimated", async () => {
  const keep = ({ condition: { loss } }) => loss.distribution === "uniform" && loss.percent === 1;
  const { names } = await report(copyRun({ keep }), { folds: "cells" });
  expect(names).toContain("rtt-errors");
  expect(names.filter((name) => /^loss-(errors|estimates)|bleed|times-by-loss/.test(name))).toEqual([]);
});

test("a link that drops everything gives lower bounds, and the report says so", async () => {
  const edit = ({ attempts }) =>
    attempts.forEach(({ observation }) =>
      observation.ranks.forEach((rank) => Object.assign(rank, { calls: [], runningSince: 0, stoppedAt: 120 })),
    );
  const { text, names } = await report(copyRun({ keep: isInSmallGrid, edit }));
  expect(text).toMatch(/median call took at least 120 s[^]*censored 12 calls.*108 unstarted/);
  expect(names).toContain("censored-cells");
});

test("a real WAN's run has times, and says why it has no estimates", async () => {
  const edit = ({ manifest }) => manifest.cells.forEach((cell) => delete cell.condition);
  const { text, names } = await report(copyRun({ keep: isInSmallGrid, edit }));
  expect(text).toContain("no truth to train on");
  expect(names).toContain("time-traces");
});

test("a benchmark's loop means are drawn against size, and train nothing", async () => {
  const { text, names } = await report(await imported(IMB));
  expect(text).toContain("Loop means hide");
  expect(names).toContain("times-by-size");
});

test("with enough connections, the bound gives a confidence", async () => {
  const rows = Array.from({ length: 300 }, (_, at) => `uniform,${at},0,${at / 2000 + (at % 7) / 1000}`);
  const run = await imported(["distribution,rtt_ms,loss_percent,seconds", ...rows].join("\n"));
  const { text, bounds } = await report(run, { epsilon: 0.5, folds: "cells" });
  const confidence = expect.closeTo(1 - 10 * Math.exp((-60 * 0.25) / 2), 9);
  expect(bounds).toMatchObject(["lr-f", "gpr-f"].map((fuser) => ({ fuser, target: "rtt", confidence })));
  expect(text).toContain("confidence of at least 99.4 %");
});

test("a run of another workload is refused with what reads it", async () => {
  const run = copyRun({ keep: isInSmallGrid, edit: asWorkload("site-pair") });
  await expect(reportRun(run)).rejects.toThrow(/is a site-pair run.*estimate --from/);
});
