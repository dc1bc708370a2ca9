import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pftkBps } from "../../../estimators/throughput/formulas.ts";
import { tableFromRecords } from "../../../harness/tables/table.ts";
import { evaluateThroughput } from "../../../harness/throughput/evaluate.ts";
import { explainThroughput } from "../../../harness/throughput/explain.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";
import { headOf, scratchFile, TEST, TRAIN } from "./tables.ts";

test("on the kept sessions, the paper's findings hold and the default halves the unfriendly share", async () => {
  const { results, notes } = await evaluateThroughput({ train: TRAIN, test: TEST });
  const of = (method, features) => results.find((each) => each.method === method && each.features === features);
  const [paper, ours] = [of("extra-trees", "all"), of("default", "all")];
  expect(notes).toEqual([]);
  expect(of("extra-trees", "base").unfriendlyShare).toBeLessThan(of("pftk", null).unfriendlyShare);
  expect(of("extra-trees", "timeouts").unfriendlyShare).toBeLessThan(of("extra-trees", "base").unfriendlyShare);
  expect(ours.unfriendlyShare).toBeLessThan(paper.unfriendlyShare / 2);
  expect(ours.absoluteRatio.p99).toBeLessThan(paper.absoluteRatio.p99);
  expect(ours.absoluteRatio.max).toBeLessThan(paper.absoluteRatio.max);
}, 240_000);

test("the command prints Tables 1 to 8, writes Figures 1 to 8, and notices sessions on both sides", async () => {
  const [folder, table] = [scratchFolder(), scratchFile(headOf(TRAIN, 200))];
  const page = ["--report", join(folder, "page.html"), "--figures", join(folder, "figures"), "--scenarios", "3"];
  const { stdout, stderr } = await mpiwan(["throughput", "evaluate", "--train", table, "--test", table, ...page]);
  expect([...stdout.matchAll(/paper's Table (\d)\)$/gm)].map((match) => match[1]).join("")).toBe("12345678");
  expect(stderr).toContain("200 test sessions are also training sessions");
  const figures = readdirSync(join(folder, "figures")).flatMap((name) => /^figure-(\d)/.exec(name)?.[1] ?? []);
  expect([...new Set(figures)].sort().join("")).toBe("12345678");
  expect(readFileSync(join(folder, "page.html"), "utf8")).toContain("<svg");
});

test("explain finds a planted cause of overestimates", async () => {
  const records = Array.from({ length: 400 }, (_, row) => {
    const [rtt_s, timeout_loss_rate] = [0.05 + (row % 7) / 100, (row % 10) / 1000];
    const loss_rate = 0.02 + (row % 13) / 1000;
    const pftk = pftkBps({
      rttSeconds: rtt_s,
      lossFraction: loss_rate,
      rtoSeconds: 1,
      mssBytes: 1000,
      packetsPerAck: 1,
      windowBytes: Infinity,
    });
    const throughput_bps = timeout_loss_rate > 0.0065 ? pftk / 5 : pftk;
    return { rtt_s, loss_rate, timeout_loss_rate, rto_s: 1, mss_bytes: 1000, packets_per_ack: 1, throughput_bps };
  });
  const { trees } = await explainThroughput(tableFromRecords("planted", records));
  expect(trees.find(({ formula }) => formula === "pftk").tree.split).toEqual({
    feature: "timeout_loss_rate",
    threshold: expect.closeTo(0.0065, 6),
    atOrBelow: { sessions: 280, overShare: expect.closeTo(0) },
    above: { sessions: 120, overShare: expect.closeTo(1) },
  });
});

test("on the kept sessions, the timeout loss rate explains SQRT's overestimates, as in the paper", async () => {
  const { stdout } = await mpiwan(["throughput", "explain", TEST, "--depth", "1"]);
  expect(stdout).toMatch(/^SQRT.*\n.*\n +timeout_loss_rate <= [\d.]+ +Not-Over.*\n +timeout_loss_rate > [\d.]+ +Over/);
});
