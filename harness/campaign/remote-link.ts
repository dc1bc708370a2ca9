import { chooseLauncher } from "../../drivers/mpi/launchers.ts";
import { openSwitches } from "../../drivers/snmp/switches.ts";
import type { Inventory } from "../inventory/inventory.ts";
import { chooseEmulator } from "./link/choose-emulator.ts";
import { requireCleanPath, requireNoLoss } from "./link/clean-path.ts";
import { openLink, prepareEnds } from "./link/open-link.ts";
import { liveLane } from "./live-lane.ts";
import type { PlannedLink } from "./plan.ts";
import type { Releases } from "./releases.ts";
import { surveyLink, type Opening } from "./survey-link.ts";
import type { Testbed } from "./testbed.ts";

/** Opens a link between two of the inventory's hosts, as one lane. */
export async function openRemoteLink(
  link: PlannedLink,
  inventory: Inventory,
  opening: Opening,
  releases: Releases,
): Promise<Pick<Testbed, "links" | "lanes">> {
  const { notice, signal } = opening;
  const opened = releases.use(openLink(inventory, link, { lockFor: undefined, notice }));
  const switches = link.switches.length > 0 ? await openSwitches(link.switches) : undefined;
  releases.defer(async () => switches?.[Symbol.dispose]());
  const chosen = await chooseEmulator(opened, opening);
  const { emulator } = chosen;
  signal.throwIfAborted();
  // Before the hosts are looked at: netem switches their offloads off, and the manifest should say so.
  await emulator?.setDelay({ addedRttMs: 0 });
  await emulator?.setLoss(undefined);
  const ends = await prepareEnds(opened, signal);
  const launcher = chooseLauncher(ends, link.mpi);
  if (chosen.fallbackFor) await requireCleanPath(ends, link.cleanRttMs, signal);
  const record = await surveyLink({ link: link.name, ...chosen, ends, lanes: 1 }, opening);
  if (emulator) await requireNoLoss(ends, signal);
  const { baseRttMs } = record;
  return {
    links: [record],
    lanes: [liveLane({ link: link.name, ends, launcher, emulator, switches, baseRttMs, sleepingRanks: false })],
  };
}
