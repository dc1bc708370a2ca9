import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRun } from "../../../harness/store/read-run.ts";
import { defaultRunFolder } from "../../../harness/store/run-folder.ts";
import { openRun } from "../../../harness/store/write-run.ts";
import { paperResults } from "../../recorded.ts";
import { scratchFolder } from "../../run-cli.ts";

const results = paperResults.slice(0, 4);
const attempts = results.map(({ valid }) => valid);
const RUN = { name: "x", origin: "measured", cells: results.map(({ cell }) => cell) };

/** Stores the attempts that the folder lacks, as a resume does. */
async function complete(folder = join(scratchFolder(), "run"), run = RUN) {
  using store = await openRun(folder, run);
  for (const attempt of attempts.slice(store.found.attempts.length))
    store.record({ type: "attempt-finished", attempt });
  return { folder, log: join(folder, "attempts.jsonl"), manifest: join(folder, "manifest.json") };
}

test("wherever a kill cuts the log, a resume makes it whole with nothing doubled", async () => {
  const { folder, log } = await complete();
  const whole = readFileSync(log, "utf8");
  const lineEnd = whole.indexOf("\n");
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length), async (cut) => {
      truncateSync(log, cut);
      await complete(folder);
      expect(readFileSync(log, "utf8")).toBe(whole);
    }),
    { seed: 1, numRuns: 40, examples: [[0], [lineEnd - 1], [lineEnd], [lineEnd + 1]] },
  );
});

test("whatever stands in place of one record, it is named and the others are read", async () => {
  const { folder, log } = await complete();
  const lines = readFileSync(log, "utf8").split("\n");
  const junk = fc.oneof(
    fc.json(),
    fc.string({ minLength: 1 }),
    fc.constant(lines[0].replace('"cell":"', '"cell":"other-')),
  );
  fc.assert(
    fc.property(
      fc.nat(3),
      junk.filter((text) => text.trim() !== ""),
      (line, text) => {
        writeFileSync(log, lines.with(line, text).join("\n"));
        const run = readRun(folder);
        expect(run.attempts).toEqual(attempts.toSpliced(line, 1));
        expect(run.damage).toEqual([expect.stringContaining(`attempts.jsonl:${line + 1}: `)]);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test("a run that Windows tools have saved again reads the same", async () => {
  const { folder, log, manifest } = await complete();
  const before = readRun(folder);
  for (const file of [log, manifest])
    writeFileSync(file, `\uFEFF${readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
  expect(readRun(folder)).toEqual(before);
});

test("a folder with another campaign, another seed or other files is refused and left alone", async () => {
  const { folder, log, manifest } = await complete();
  const stored = readFileSync(log, "utf8");
  const reseeded = structuredClone(RUN);
  reseeded.cells[0].condition.loss.seed++;
  await expect(openRun(folder, { ...RUN, cells: RUN.cells.slice(1) })).rejects.toThrow("holds another campaign");
  await expect(openRun(folder, reseeded)).rejects.toThrow("holds another campaign");
  await expect(openRun(folder, { ...RUN, origin: "replay" })).rejects.toThrow("holds another campaign");
  rmSync(manifest);
  await expect(openRun(folder, RUN)).rejects.toThrow("holds other files and no run");
  expect(readFileSync(log, "utf8")).toBe(stored);
});

test("a second writer is refused until the first has finished", async () => {
  const { folder } = await complete();
  {
    using _first = await openRun(folder, RUN);
    await expect(openRun(folder, RUN)).rejects.toThrow("Another mpiwan is writing");
  }
  await expect(complete(folder)).resolves.toBeDefined();
});

test("a run from a later format says so", async () => {
  const { folder, manifest } = await complete();
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace('"version": 1', '"version": 2'));
  expect(() => readRun(folder)).toThrow("needs a newer mpiwan");
});

test("a campaign's name can't move the default folder, or put it on a shipped run", () => {
  expect(defaultRunFolder("../../etc/x y", "local")).toBe(join("runs", "etc-x-y-local"));
  expect(defaultRunFolder("paper", "local")).toBe(join("runs", "paper-local"));
  expect(defaultRunFolder("", "paper")).not.toBe(join("runs", "paper"));
});
