import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { seededChance, shuffled } from "../../../chance/chance.ts";
import { compareSamples } from "../../../estimators/comparison/compare-samples.ts";
import { compareRuns } from "../../../harness/report/compare/compare-runs.ts";
import { pairCells } from "../../../harness/report/compare/pair-cells.ts";
import { readRun } from "../../../harness/store/read-run.ts";
import { asWorkload, copyRun, isInSmallGrid } from "../../copy-run.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";

const [CUBIC, CUBIC_AGAIN, BBR] = ["cubic-1", "cubic-2", "bbr-3"].map((name) =>
  fileURLToPath(new URL(`runs/${name}`, import.meta.url)),
);
const compare = (a, b, options) => compareRuns(readRun(a), readRun(b), options);
const eachRank = (change) => (run) => run.attempts.forEach(({ observation }) => observation.ranks.forEach(change));

test("two seeds of one campaign show no difference", () => {
  const { differences, cells, provenance } = compare(CUBIC, CUBIC_AGAIN);
  expect(differences).toBe(0);
  expect(cells.filter(({ low, high }) => low < 1 && 1 < high).length).toBeGreaterThanOrEqual(8);
  expect(provenance).toContainEqual({ fact: "campaign: seed", a: "1", b: "2" });
  expect(provenance.map(({ fact }) => fact)).not.toContain("MPI");
});

test("BBR is faster than CUBIC on long lossy links, and the provenance says what changed", async () => {
  const page = join(scratchFolder(), "page.html");
  const { stdout, exitCode } = await mpiwan(["compare", CUBIC, BBR, "--out", page]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^poisson, 5 % loss, 60 ms.*B faster$/m);
  expect(stdout).toMatch(/^5 % loss .*B faster$/m);
  expect(stdout).toMatch(/^congestion control +cubic +bbr$/m);
  expect(readFileSync(page, "utf8")).toContain("The runs differ");
});

test.each([1, 2, 3, 5])(
  "real connections dealt at random, %d to a side, raise a false alarm at most 5 times in 100",
  (count) => {
    const { pairs } = pairCells(readRun(CUBIC), readRun(CUBIC_AGAIN));
    const chance = seededChance(count);
    const alarms = Array.from({ length: 1000 }, () => {
      const samples = pairs.map(({ a, b, setting }) => {
        const dealt = shuffled([...a.seconds, ...b.seconds], chance);
        return { a: dealt.slice(0, count), b: dealt.slice(-count), tolerance: 0.01, kin: `${setting.loss_percent}` };
      });
      const found = compareSamples(samples, [
        [...pairs.keys()],
        [0, 1, 2],
        [3, 4, 5],
        [6, 7, 8],
        [0, 3, 6],
        [1, 4, 7],
        [2, 5, 8],
      ]);
      return [...found.pairs, ...found.groups].some(({ different }) => different);
    });
    expect(alarms.filter(Boolean).length).toBeLessThanOrEqual(50);
  },
);

test("without replicates a cell has a ratio but no interval, and groups find a slowdown", () => {
  const keep = ({ condition }) => condition.rttMs > 0 && condition.loss.percent < 20;
  const slower = eachRank((rank) => (rank.calls = rank.calls.map((call) => call.map((time) => 1.25 * time))));
  const { cells, groups, onlyInA, notes } = compare("paper", copyRun({ keep, edit: slower }));
  expect(cells).toHaveLength(120);
  for (const cell of cells) expect(cell).toMatchObject({ ratio: expect.closeTo(1.25, 3), low: null, different: false });
  expect(groups.filter(({ different }) => different)).toHaveLength(1 + 3 + 10 + 4);
  expect([onlyInA.length, notes]).toEqual([56, ["Left out 56 cells that only A measured."]]);
});

test("a run with fewer repeats is set against the other's first calls, which slow start makes longer", () => {
  const edit = (run) => {
    run.manifest.cells.forEach(({ workload }) => (workload.repeats = 3));
    eachRank((rank) => rank.calls.splice(3))(run);
  };
  const { cells, notes } = compare(CUBIC, copyRun({ from: CUBIC, edit }));
  expect(cells.map(({ ratio }) => ratio)).toEqual(Array(9).fill(1));
  expect(notes[0]).toContain("different numbers of calls");
});

test("runs with no cell in common, and runs of another workload, are refused with the reason", () => {
  expect(() => compare("paper", CUBIC)).toThrow(/in common.*32768 B.*131072 B/);
  expect(() => compare("paper", copyRun({ keep: isInSmallGrid, edit: asWorkload("bulk") }))).toThrow("is a bulk run");
});
