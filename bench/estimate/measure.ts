import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { seededChance } from "../../chance/chance.ts";
import { runCommand } from "../../drivers/host/run-command.ts";
import { exposeLogins } from "../../drivers/local-testbed/expose-logins.ts";
import { DATA_INTERFACE, dataAddress, hostName } from "../../drivers/local-testbed/layout.ts";
import { type LocalPair, startLocalTestbed } from "../../drivers/local-testbed/local-testbed.ts";
import { campaignCells } from "../../harness/campaign/cells.ts";
import { runCampaign } from "../../harness/campaign/run-campaign.ts";
import { readCampaign } from "../../harness/inventory/read-campaign.ts";
import type { CampaignInput } from "../../harness/records/campaign.ts";
import type { Cell } from "../../harness/records/cell.ts";
import type { SendrecvWorkload } from "../../harness/records/sendrecv.ts";
import { shippedPath } from "../../harness/records/shipped.ts";
import { readRun } from "../../harness/store/read-run.ts";
import { repeatRows } from "../../harness/store/rows.ts";

export const BUDGET_SECONDS = 20;
const LANES = 5 * availableParallelism();

/** Its seed is not the calibration's, so the model has seen none of these conditions. */
const LINKS: CampaignInput = {
  name: "fresh links",
  sample: 120,
  rttMs: { from: 0, to: 400 },
  lossPercent: { from: 0.001, to: 20, scale: "log" },
  lossDistribution: ["periodic", "uniform", "poisson", "gaussian"],
  congestionControl: ["cubic", "bbr"],
  cellBudgetSeconds: BUDGET_SECONDS,
  seed: 3,
};

interface Probed {
  readonly commandSeconds: number;
  readonly transport: string;
  readonly ping: string;
}

export interface MeasuredLink extends Probed {
  readonly rttMs: number;
  readonly lossPercent: number;
  /** The stored probe. */
  readonly run: string;
  /** One MPI_Sendrecv of the paper's campaign. */
  readonly callSeconds: number | undefined;
}

/** Runs the command as a user would, with MPI's control traffic on the lossy path, and ping beside it. */
async function probeLink({ hosts, emulator }: LocalPair, cell: Cell, folder: string): Promise<Probed> {
  await emulator.setDelay({ addedRttMs: cell.condition!.rttMs });
  await emulator.setLoss(cell.condition!.loss);
  rmSync(join(folder, cell.id), { recursive: true, force: true });
  // Five a second is the most that ping has long allowed a user who is not root.
  const ping = `ping -q -i 0.2 -c ${5 * BUDGET_SECONDS} -W 2 ${dataAddress(1)} || true`;
  const options = [
    "--congestion-control",
    (cell.workload as SendrecvWorkload).congestionControl!,
    "--out",
    cell.id,
    "--json",
  ];
  const command = [shippedPath("dist/harness/cli/main.js"), "estimate", hosts[0].name, hosts[1].name, ...options];
  const [pinged, { durationMs, stdout }] = await Promise.all([
    runCommand(hosts[0], ["sh", "-c", ping]),
    execa(process.execPath, command, { cwd: folder }),
  ]);
  const { transport } = JSON.parse(stdout) as { transport: string };
  return { commandSeconds: durationMs / 1000, transport, ping: pinged };
}

async function probeLinks(waiting: Cell[], folder: string): Promise<void> {
  await using testbed = await startLocalTestbed(LANES);
  using logins = await exposeLogins(testbed, folder);
  const names = testbed.pairs.flatMap((_, pair) => [hostName(pair, 0), hostName(pair, 1)]);
  const host = (ssh: string) => [ssh, { ssh, sshConfig: logins.sshConfig, dataInterface: DATA_INTERFACE }] as const;
  writeFileSync(join(folder, "inventory.yaml"), JSON.stringify({ hosts: Object.fromEntries(names.map(host)) }));
  const lanes = testbed.pairs.map(async (pair, lane) => {
    await sleep((1000 * BUDGET_SECONDS * lane) / LANES);
    for (let cell; (cell = waiting.pop());)
      writeFileSync(join(folder, `${cell.id}.json`), JSON.stringify(await probeLink(pair, cell, folder)));
  });
  await Promise.all(lanes);
}

/** Measures whatever of the links the folder does not hold yet. */
export async function measureLinks(folder: string): Promise<MeasuredLink[]> {
  const cells = campaignCells(readCampaign(LINKS));
  const waiting = cells.filter(({ id }) => !existsSync(join(folder, `${id}.json`)));
  if (waiting.length > 0) await probeLinks(waiting, folder);
  const calls = await runCampaign(LINKS, { links: ["local"], out: join(folder, "sendrecv") });
  const repeats = repeatRows(readRun(calls.folder));
  return cells.map(({ id, condition }) => {
    const times = repeats.filter(({ cell }) => cell === id);
    return {
      ...(JSON.parse(readFileSync(join(folder, `${id}.json`), "utf8")) as Probed),
      rttMs: condition!.rttMs,
      lossPercent: condition!.loss.percent,
      run: join(folder, id),
      callSeconds: times[Math.floor(seededChance(1, id)() * times.length)]?.seconds,
    };
  });
}
