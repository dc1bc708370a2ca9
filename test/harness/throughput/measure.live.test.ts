import { join } from "node:path";
import { expect, test } from "vitest";
import { readExamples } from "../../../harness/throughput/read-sessions.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";
import { scratchFile } from "./tables.ts";

test("real transfers fill a clean link, and on a lossy one show their retransmits", async () => {
  const out = join(scratchFolder(), "run");
  const campaign = {
    name: "bulk",
    rttMs: 20,
    lossPercent: [0, 3, 30],
    rateMbps: 10,
    congestionControl: ["cubic", "bbr"],
    cellBudgetSeconds: 4,
  };
  const result = await mpiwan([
    "throughput",
    "measure",
    scratchFile(JSON.stringify(campaign), "bulk.yaml"),
    "--out",
    out,
  ]);
  expect(result.exitCode, result.stderr).toBe(0);
  const { examples } = await readExamples(join(out, "throughput.csv"), "all");
  const at = (name, loss) =>
    examples.find((each) => each.congestionControl === name && each.path.lossFraction === loss);

  // 1448 of each frame's 1514 bytes are payload.
  expect(at("cubic", 0).throughputBps).toSatisfy((bps) => bps > 8e6 && bps < (10e6 * 1448) / 1500);
  expect(at("cubic", 0)).toMatchObject({
    capacityBps: 10e6,
    mssBytes: 1448,
    path: { rttSeconds: expect.closeTo(0.02, 2) },
  });
  expect(at("bbr", 0.03).lossFraction).toSatisfy((loss) => loss > 0.02 && loss < 0.2);
  expect(at("bbr", 0.03).throughputBps).toBeGreaterThan(at("cubic", 0.03).throughputBps);
  expect(at("cubic", 0.03).fastRetransmitFraction).toBeGreaterThan(at("cubic", 0.03).timeoutFraction);
  expect(Math.max(...examples.map(({ timeoutFraction }) => timeoutFraction))).toBeGreaterThan(0.005);
});
