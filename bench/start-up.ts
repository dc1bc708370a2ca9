import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(import.meta.resolve("#package/dist/harness/cli/main.js"));
const ROUNDS = 21;
const TARGET_MS = 150;
const COMMANDS = [
  ["-e", "0"],
  [CLI, "--help"],
  [CLI, "plan", "paper"],
  [CLI, "schedule", "list"],
];

function timeMs(words: readonly string[]): number {
  const began = performance.now();
  const { status, stderr } = spawnSync(process.execPath, words);
  if (status !== 0) throw new Error(stderr.toString());
  return performance.now() - began;
}

export async function run(): Promise<void> {
  // In turns, so that a slow moment of the machine falls on all of them.
  const rounds = Array.from({ length: ROUNDS }, () => COMMANDS.map(timeMs));
  const [bare, ...ours] = COMMANDS.map(
    (_, at) => rounds.map((round) => round[at]!).sort((a, b) => a - b)[ROUNDS >> 1]!,
  );
  console.table(
    ours.map((ms, at) => ({
      command: COMMANDS[at + 1]!.slice(1).join(" "),
      "node -e 0 (ms)": Math.round(bare!),
      "more (ms)": Math.round(ms - bare!),
      [`target ${TARGET_MS} ms`]: ms - bare! <= TARGET_MS ? "met" : "missed",
    })),
  );
}
