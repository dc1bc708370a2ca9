import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeCell } from "../harness/records/cell.ts";
import { shippedPath } from "../harness/records/shipped.ts";
import { cellResults, readRun } from "../harness/store/read-run.ts";
import { LOG_FILE, MANIFEST_FILE } from "../harness/store/run-folder.ts";

const ROUNDS = 3;
const GROWTH = 10;

/** The shipped run with each cell copied as that many replicates. It serves only to be timed. */
function writeGrownRun(folder: string, copies: number): void {
  const paper = readRun("paper");
  const grown = cellResults(paper).flatMap(({ cell, attempts }) =>
    Array.from({ length: copies }, (_, index) => {
      const copy = makeCell({ ...cell, replicate: index + 1 }, 1);
      return { cell: copy, lines: attempts.map((attempt) => `${JSON.stringify({ ...attempt, cell: copy.id })}\n`) };
    }),
  );
  mkdirSync(folder);
  writeFileSync(
    join(folder, MANIFEST_FILE),
    JSON.stringify({ ...paper.manifest, cells: grown.map(({ cell }) => cell) }),
  );
  writeFileSync(join(folder, LOG_FILE), grown.flatMap(({ lines }) => lines).join(""));
}

function medianSeconds(command: string, cwd: string): number {
  const times = Array.from({ length: ROUNDS }, () => {
    rmSync(join(cwd, "new"), { recursive: true, force: true });
    const began = performance.now();
    const words = [shippedPath("dist/harness/cli/main.js"), ...command.split(" ")];
    const { status, stderr } = spawnSync(process.execPath, words, { cwd, stdio: ["ignore", "ignore", "pipe"] });
    if (status !== 0) throw new Error(stderr.toString());
    return (performance.now() - began) / 1000;
  });
  return times.sort((a, b) => a - b)[ROUNDS >> 1]!;
}

export async function run(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "mpiwan-bench-"));
  try {
    writeGrownRun(join(folder, "small"), 1);
    writeGrownRun(join(folder, "large"), GROWTH);
    const time = (command: string, size: string): number => medianSeconds(command.replaceAll("RUN", size), folder);
    const verdict = (met: boolean): string => (met ? "met" : "missed");
    const commands = [
      "replay RUN --out new",
      "export RUN --out RUN.csv",
      "export RUN --out RUN.parquet",
      "import RUN.csv --out new",
      "compare RUN RUN",
    ];
    const times = commands.map((command) => ({
      command,
      small: time(command, "small"),
      large: time(command, "large"),
    }));
    console.table(
      times.map(({ command, small, large }) => ({
        command,
        "paper (s)": small.toFixed(2),
        [`${GROWTH} times as large (s)`]: large.toFixed(2),
        ratio: (large / small).toFixed(1),
        [`at most ${GROWTH}`]: verdict(large <= GROWTH * small),
      })),
    );
    const [evaluate, report] = [time("evaluate RUN", "small"), time("report RUN", "small")];
    console.log(`replay: ${times[0]!.small.toFixed(2)} s; under 1 s: ${verdict(times[0]!.small < 1)}`);
    console.log(
      `report: ${report.toFixed(2)} s, evaluate: ${evaluate.toFixed(2)} s; under 3 s more: ${verdict(report - evaluate < 3)}`,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
