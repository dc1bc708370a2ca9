// Measures campaigns/demo.yaml on the local testbed and prints the estimators' errors. Run it as `npm run demo`.
import { spawnSync } from "node:child_process";
import { startLocalTestbed } from "../build/modules/drivers/local-testbed/local-testbed.js";

function mpiwan(...words) {
  console.error(`\n$ mpiwan ${words.join(" ")}`);
  return spawnSync(process.execPath, ["dist/harness/cli/main.js", ...words], { stdio: "inherit" }).status ?? 1;
}

// A new folder each time, or a second demo would only resume the first.
const out = `runs/demo-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}`;
const obstacle = await startLocalTestbed(1).then(
  (testbed) => testbed[Symbol.asyncDispose](),
  (error) => error.message,
);
if (obstacle)
  console.error(`The demo can't measure here. ${obstacle}\nIt replays the recorded run runs/paper instead.`);

const measured = obstacle
  ? mpiwan("replay", "paper", "--out", out)
  : mpiwan("run", "demo", "--link", "local", "--out", out);
// A cell that stayed invalid fails the demo, but the others still make a table.
process.exitCode = mpiwan("evaluate", out) || measured;
