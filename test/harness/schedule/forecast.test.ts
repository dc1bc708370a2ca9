import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectedSeconds } from "../../../harness/campaign/duration.ts";
import { planCampaign } from "../../../harness/campaign/plan.ts";
import { learnDurations } from "../../../harness/schedule/duration-history.ts";
import { forecastCampaign } from "../../../harness/schedule/forecast.ts";
import { readRun } from "../../../harness/store/read-run.ts";
import { site } from "./site.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const paper = readRun("paper");

function teach(plan, attempts) {
  const learn = learnDurations(plan, expect.unreachable);
  for (const attempt of attempts)
    learn({ type: "attempt-finished", attempt: { ...attempt, link: plan.links[0].name } });
  learn({ type: "run-finished" });
}
const took = (cell, wallSeconds) => ({ cell: cell.id, wallSeconds, observation: {}, verdict: { valid: true } });

test("`plan` gives the paper's campaign on one lane within 25 % of the recorded cells' total, and writes nothing", async () => {
  const { cli, stateDir } = site();
  const { expectedSeconds: planned } = JSON.parse((await cli(["plan", "paper", "--lanes", "1", "--json"])).stdout);
  expect(Math.abs(planned / sum(paper.attempts.map(({ wallSeconds }) => wallSeconds)) - 1)).toBeLessThan(0.25);
  expect(existsSync(stateDir)).toBe(false);
});

test("half of the recorded cells, on a link three times as slow, forecast the other half within 25 %", () => {
  const { inventory } = site();
  const plan = planCampaign("paper", { inventory });
  const isSeen = ({ cell }) => /^(periodic|poisson)/.test(cell);
  const slow = paper.attempts.map((attempt) => ({ ...attempt, wallSeconds: 3 * attempt.wallSeconds }));
  teach(plan, slow.filter(isSeen));
  const unseen = { ...plan.campaign, lossDistribution: ["uniform", "gaussian"] };
  const actual = sum(slow.filter((attempt) => !isSeen(attempt)).map(({ wallSeconds }) => wallSeconds));
  expect(Math.abs(forecastCampaign(unseen, { inventory }).linkSeconds / actual - 1)).toBeLessThan(0.25);
});

test("an emulator's settling time, learnt from short cells, is added to long ones and to no other link", async () => {
  const { inventory, cli } = site({ dead: true });
  const short = planCampaign({ name: "short", rttMs: [1], replicates: 50 }, { inventory, links: ["ab"] });
  teach(
    short,
    short.cells.map((cell) => took(cell, expectedSeconds(cell) + 4)),
  );
  const long = { name: "long", workload: "bulk", rttMs: [1], cellBudgetSeconds: 100 };
  const extra = (link) =>
    forecastCampaign(long, { inventory, links: [link] }).linkSeconds -
    planCampaign(long, { inventory, links: [link] }).linkSeconds;
  expect(extra("ab")).toBeCloseTo(4, 1);
  expect(extra("cf")).toBe(0);
  expect((await cli(["plan", "paper", "--link", "ab"])).stdout).toContain("learnt from 50 earlier cells");
});

test("the forecast follows a link that changes, and outlives a damaged history", () => {
  const { inventory, stateDir } = site();
  const campaign = { name: "same", rttMs: [1], replicates: 200 };
  const plan = planCampaign(campaign, { inventory });
  for (const seconds of [20, 2, 2, 2, 2, 2, 2, 2])
    teach(
      plan,
      plan.cells.map((cell) => took(cell, seconds)),
    );
  expect(forecastCampaign(campaign, { inventory }).linkSeconds / 200).toBeCloseTo(2, 0);
  const folder = join(stateDir, "durations");
  writeFileSync(join(folder, readdirSync(folder)[0]), "{");
  expect(forecastCampaign(campaign, { inventory }).linkSeconds).toBe(plan.linkSeconds);
});
