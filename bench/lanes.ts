import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { planCampaign, type Plan } from "../harness/campaign/plan.ts";
import { runPlan } from "../harness/campaign/run-campaign.ts";
import { readCampaign } from "../harness/inventory/read-campaign.ts";
import { cellResults, readRun, type Run } from "../harness/store/read-run.ts";
import { repeatRows } from "../harness/store/rows.ts";

const LINKS = ["local"];

async function timed(plan: Plan): Promise<{ run: Run; seconds: number }> {
  const out = mkdtempSync(join(tmpdir(), "mpiwan-bench-"));
  try {
    const began = performance.now();
    await runPlan(plan, { out });
    return { seconds: (performance.now() - began) / 1000, run: readRun(out) };
  } finally {
    rmSync(out, { recursive: true });
  }
}

/** How many times as fast the paper's campaign is as its cells one after another, and whether that moves the times. */
export async function run(): Promise<void> {
  const paper = await timed(planCampaign("paper", { links: LINKS }));
  const cellSeconds = cellResults(paper.run).map(({ valid }) => valid?.wallSeconds ?? 0);
  const serial = cellSeconds.reduce((sum, seconds) => sum + seconds, 0);
  const [ratio, longest] = [serial / paper.seconds, Math.max(...cellSeconds)];
  console.log(
    `paper: ${paper.seconds.toFixed(0)} s; its cells add up to ${serial.toFixed(0)} s, and the longest took ${longest.toFixed(0)} s`,
  );
  console.log(
    `  ${ratio.toFixed(1)}x (the longest cell allows ${(serial / longest).toFixed(1)}x); target 20x ${ratio >= 20 ? "met" : "missed"}`,
  );

  const lossFree = { ...readCampaign("paper"), lossPercent: [0], lossDistribution: ["periodic" as const] };
  const lone = repeatRows((await timed(planCampaign(lossFree, { links: LINKS, lanes: 1 }))).run);
  const crowded = repeatRows((await timed(planCampaign({ ...lossFree, replicates: 16 }, { links: LINKS }))).run);
  const loneSeconds = new Map(lone.map((row) => [`${row.rtt_ms} ${row.repeat}`, row.seconds]));
  const gapsMs = crowded.map((row) => 1000 * Math.abs(row.seconds - loneSeconds.get(`${row.rtt_ms} ${row.repeat}`)!));
  const p95 = gapsMs.sort((a, b) => a - b)[Math.floor(0.95 * gapsMs.length)]!;
  console.log(
    `${gapsMs.length} loss-free repeats against a lone lane's: ${p95.toFixed(2)} ms at p95; target 1 ms ${p95 <= 1 ? "met" : "missed"}`,
  );
}
