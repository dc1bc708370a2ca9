import type { Emulator } from "../../drivers/emulator/emulator.ts";
import type { Ends } from "../../drivers/mpi/endpoint.ts";
import { pingPath } from "../../drivers/mpi/packet-train.ts";
import { campaignCells } from "../campaign/cells.ts";
import { checkLoss } from "../campaign/check-loss.ts";
import { judge } from "../campaign/judge.ts";
import { requireNoLoss } from "../campaign/link/clean-path.ts";
import { liveLane, type LivePath } from "../campaign/live-lane.ts";
import { readCampaign } from "../inventory/read-campaign.ts";
import type { Fault } from "../records/attempt.ts";
import type { CampaignInput } from "../records/campaign.ts";
import type { Cell } from "../records/cell.ts";
import { measuredRttMs } from "../store/rows.ts";
import type { Patient } from "./characterise.ts";
import { fault, warning, type Checklist } from "./checklist.ts";

const PINGS = 20;
const TRIAL_ADDED_MS = 20;
const TRIAL_ATTEMPTS = 3;

export const trialCells = (campaign: Omit<CampaignInput, "name">): Cell[] =>
  campaignCells(readCampaign({ name: "doctor", repeats: 3, cellBudgetSeconds: 10, ...campaign }));

const FIXES: Readonly<Record<Fault["check"], string>> = {
  failed:
    "Deal with the cause named here. If the job only timed out, let TCP pass between the hosts' control interfaces.",
  rtt: "Check that the emulator's ports are the ones cabled between the two data interfaces.",
  path: "Look in the site's MPI settings for one that forces another transport or interface.",
  settings: "Find out who else is using the emulator.",
  overload: "Run campaigns while nothing else loads these machines.",
  "congestion-control": "Load the algorithm's module, and add it to net.ipv4.tcp_allowed_congestion_control.",
  switch: "Look at that port's cable, MTU and buffers.",
};

/** Clears the emulator and returns the path's own RTT, once that is seen to lose nothing. */
export async function checkCleanPath(list: Checklist, link: string, ends: Ends, emulator: Emulator): Promise<number> {
  await emulator.setDelay({ addedRttMs: 0 });
  await emulator.setLoss(undefined);
  const rttMs = Math.min(...(await pingPath(ends, PINGS, list.signal)).map((ping) => ping.rttMs));
  await requireNoLoss(ends, list.signal);
  list.note(link, "path", `${rttMs.toFixed(2)} ms and no loss with the emulator cleared`);
  return rttMs;
}

export async function checkDrops({ list, ends, emulator }: Patient, link: string, cell: Cell): Promise<void> {
  await emulator.setDelay({ addedRttMs: 0 });
  const checks = await checkLoss(ends, emulator, [cell], list.signal);
  const { percent, distribution } = cell.condition!.loss;
  const found = checks.map((check) => `${check.droppedPackets} of ${check.sentPackets} ${check.direction}`);
  list.note(link, "loss", `set to ${percent} % ${distribution}, it dropped ${found.join(" and ")}`);
}

/** Measures and judges one cell, just as a campaign would. */
export async function checkTrialCell(list: Checklist, path: LivePath): Promise<void> {
  const cell = trialCells(path.emulator ? { rttMs: [Math.ceil(path.baseRttMs) + TRIAL_ADDED_MS] } : {})[0]!;
  for (let attempt = 1; ; attempt++) {
    const { observation } = await liveLane(path).measure(cell, attempt, list.signal);
    const { faults } = judge(cell, observation);
    if (faults.some(({ check }) => check !== "failed") && attempt < TRIAL_ATTEMPTS) continue;
    const measured = "reading" in observation ? measuredRttMs(observation.reading).toFixed(2) : undefined;
    const asked = cell.condition ? ` (asked for ${cell.condition.rttMs})` : "";
    const findings = faults.map(({ check, message }) =>
      (check === "overload" ? warning : fault)(message, FIXES[check]),
    );
    return list.note(path.link, "trial cell", `MPI crossed the link in ${measured} ms${asked}`, findings);
  }
}
