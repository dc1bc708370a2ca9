import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median, quantileOfSorted } from "../estimators/linalg/statistics.ts";
import { planCampaign, type Plan } from "../harness/campaign/plan.ts";
import { runPlan } from "../harness/campaign/run-campaign.ts";
import { readCampaign } from "../harness/inventory/read-campaign.ts";
import { cellResults, readRun, type Run } from "../harness/store/read-run.ts";
import { repeatRows, type RepeatRow } from "../harness/store/rows.ts";

const LINKS = ["local"];
const [LONE_REPLICATES, CROWDED_REPLICATES] = [3, 16];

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
  const rowsOf = async (replicates: number, lanes?: number): Promise<RepeatRow[]> =>
    repeatRows((await timed(planCampaign({ ...lossFree, replicates }, { links: LINKS, lanes }))).run);
  const [lone, crowded] = [await rowsOf(LONE_REPLICATES, 1), await rowsOf(CROWDED_REPLICATES)];
  // Even a lone lane's repeat now and then takes another course, so its usual time is a median.
  const gapMs = ({ rtt_ms: rttMs, repeat, seconds }: RepeatRow): number => {
    const alone = lone.filter((row) => row.rtt_ms === rttMs && row.repeat === repeat);
    return 1000 * Math.abs(seconds - median(alone.map((row) => row.seconds)));
  };
  const gapsMs = Float64Array.from(crowded, gapMs).sort();
  const [p50, p95, p99] = [0.5, 0.95, 0.99].map((share) => quantileOfSorted(gapsMs, share).toFixed(2));
  console.log(
    `${gapsMs.length} loss-free repeats against a lone lane's: median ${p50} ms, p95 ${p95} ms, p99 ${p99} ms`,
  );
  console.log(`  target 1 ms at p95 ${quantileOfSorted(gapsMs, 0.95) <= 1 ? "met" : "missed"}`);
}
