import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(import.meta.resolve("#package/dist/harness/cli/main.js"));
const ROUNDS = 5;
const TARGET_MS = 500;
const SIZES = [
  { past: 0, open: 0 },
  { past: 10_000, open: 0 },
  { past: 100_000, open: 500 },
];

function timed(folder: string, words: readonly string[]): { ms: number; stdout: string } {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { cwd: folder, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return { ms: performance.now() - began, stdout };
}

/** A state folder with copies of one real booking: some closed over the last year, and some still to come. */
function fill(folder: string, past: number, open: number): void {
  const spool = join(folder, "state/bookings");
  mkdirSync(folder);
  const inventory = { stateDir: join(folder, "state"), links: { local: { emulator: { driver: "local" } } } };
  writeFileSync(join(folder, "inventory.yaml"), JSON.stringify(inventory));
  const { id } = JSON.parse(timed(folder, [CLI, "schedule", "add", "paper", "--json"]).stdout) as { id: string };
  const booking = JSON.parse(readFileSync(join(spool, `${id}.json`), "utf8")) as object;
  for (let index = 0; index < past + open; index++) {
    const copy = index.toString(16).padStart(8, "0");
    const startMs = Date.now() + (index - past) * 300_000;
    const slots = [{ startMs, endMs: startMs + 290_000 }];
    const name = index < past ? `closed-${startMs}-${copy}-${copy}.json` : `${copy}.json`;
    writeFileSync(join(spool, name), JSON.stringify({ ...booking, id: copy, slots }), { mode: 0o644 });
  }
}

export async function run(): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "mpiwan-bench-"));
  try {
    console.table(
      SIZES.map(({ past, open }) => {
        const folder = join(scratch, String(past));
        fill(folder, past, open);
        const commands = [["-e", "0"], ...[["add", "paper"], ["list"]].map((words) => [CLI, "schedule", ...words])];
        const rounds = Array.from({ length: ROUNDS }, () => commands.map((words) => timed(folder, words).ms));
        const [bare, add, list] = commands.map((_, at) =>
          Math.round(rounds.map((round) => round[at]!).sort((a, b) => a - b)[ROUNDS >> 1]!),
        ) as [number, number, number];
        const verdict = Math.max(add, list) < TARGET_MS ? "met" : "missed";
        return {
          past,
          open,
          "node -e 0 (ms)": bare,
          "add (ms)": add,
          "list (ms)": list,
          [`target ${TARGET_MS} ms`]: verdict,
        };
      }),
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
