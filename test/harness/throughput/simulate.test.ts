import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rttFairness } from "../../../harness/throughput/fairness.ts";
import { simulateSessions } from "../../../harness/throughput/simulate.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";
import { headOf, TEST } from "./tables.ts";

test("an interrupted simulation resumes, and gives the kept table's first rows whatever the number of jobs", async () => {
  const folder = scratchFolder();
  const out = join(folder, "sessions.csv");
  const stop = new AbortController();
  const first = simulateSessions({
    sessions: 60,
    seed: 2,
    out,
    jobs: 1,
    signal: stop.signal,
    onProgress: () => stop.abort(),
  });
  await expect(first).rejects.toThrow(/abort/);
  const { stdout } = await mpiwan([
    "throughput",
    "simulate",
    "--sessions",
    "60",
    "--seed",
    "2",
    "--out",
    out,
    "--json",
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ sessions: 60, resumed: 1 });
  expect(readFileSync(out, "utf8")).toBe(headOf(TEST, 60));
  expect(readdirSync(folder)).toEqual(["sessions.csv"]);
});

test("without ns-2 it says what to install, and leaves nothing", async () => {
  const folder = scratchFolder();
  const result = await mpiwan(["throughput", "simulate", "--sessions", "5", "--out", join(folder, "a.csv")], {
    env: { PATH: folder },
  });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("apt install ns2") });
  expect(readdirSync(folder)).toEqual([]);
});

test("on a shared bottleneck, a session with under half of another's RTT gets more", async () => {
  const pairs = (await rttFairness({ scenarios: 5 })).filter(({ inverseRttRatio }) => inverseRttRatio > 2);
  expect(pairs.length).toBeGreaterThan(2);
  expect(pairs.filter(({ throughputRatio }) => throughputRatio > 1).length).toBeGreaterThan(0.8 * pairs.length);
});
