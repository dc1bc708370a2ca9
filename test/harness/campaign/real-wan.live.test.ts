import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readRun } from "../../../harness/store/read-run.ts";
import { repeatRows } from "../../../harness/store/rows.ts";
import { exposedTestbed } from "../../exposed-testbed.ts";
import { mpiwan } from "../../run-cli.ts";

test("a link with no emulator is measured as it is, and its rows carry no requested condition", async () => {
  const { testbed, folder, hosts } = await exposedTestbed();
  await testbed.pairs[0].emulator.setDelay({ addedRttMs: 50 });
  const links = { wan: { between: Object.keys(hosts), emulator: { driver: "none" } } };
  writeFileSync(join(folder, "inventory.yaml"), JSON.stringify({ stateDir: join(folder, "state"), hosts, links }));
  writeFileSync(join(folder, "wan.yaml"), "name: real\nmessageBytes: 1024\nrepeats: 4\n");

  const { exitCode, stderr } = await mpiwan(["run", "wan.yaml"], { cwd: folder });

  expect(exitCode, stderr).toBe(0);
  const rows = repeatRows(readRun(join(folder, "runs/real-wan")));
  expect(rows.map((row) => row.rtt_ms)).toEqual([undefined, undefined, undefined, undefined]);
  expect(rows[0].measured_rtt_ms).toBeGreaterThanOrEqual(50);
  expect(rows[0].measured_rtt_ms).toBeLessThan(75);
});
