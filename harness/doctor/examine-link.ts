import { LOSS_DISTRIBUTIONS } from "../../drivers/emulator/condition.ts";
import { unsupported } from "../../drivers/emulator/drivers.ts";
import type { Emulator } from "../../drivers/emulator/emulator.ts";
import type { Host } from "../../drivers/host/host.ts";
import type { Ends, Network } from "../../drivers/mpi/endpoint.ts";
import { chooseLauncher, launcherName } from "../../drivers/mpi/launchers.ts";
import { openSwitches, type Switches } from "../../drivers/snmp/switches.ts";
import type { Link } from "../inventory/inventory.ts";
import { characteriseDelay, characteriseLoss, type Characterisation } from "./characterise.ts";
import { checkHost, checkSettings } from "./check-hosts.ts";
import { checkCleanPath, checkDrops, checkTrialCell, trialCells } from "./check-path.ts";
import type { Checklist } from "./checklist.ts";

/** A link's parts, however they were opened. */
export interface Parts {
  readonly link: Link;
  readonly hosts: readonly [Host, Host];
  readonly networks: readonly [Network, Network];
  /** Undefined on a real WAN, and where the emulator is not fit to be tried. */
  readonly emulator: Emulator | undefined;
}

async function checkSwitches(list: Checklist, { name, switches }: Link): Promise<Switches | undefined> {
  if (switches.length === 0) return undefined;
  const opened = await list.attempt(name, "switches", () => openSwitches(switches));
  const ports = switches.map(({ address, ports }) => `${ports.join(", ")} of ${address}`);
  if (opened) list.note(name, "switches", `found ${ports.join("; ")}`);
  return opened;
}

/** Checks each part, then the whole. A step is left out when one that it needs has failed. */
export async function examineLink(list: Checklist, parts: Parts, profile: Characterisation | undefined): Promise<void> {
  const { link, hosts, networks, emulator } = parts;
  const { name, mpi } = link;
  using switches = await checkSwitches(list, link);
  const first = await checkHost(list, hosts[0], { ...networks[0], launcher: mpi.launcher });
  const second = await checkHost(list, hosts[1], { ...networks[1], launcher: mpi.launcher });
  if (!first || !second) return;
  const ends: Ends = [first, second];
  await checkSettings(list, link, ends);
  const launcher = await list.attempt(name, "launcher", () => chooseLauncher(ends, mpi));
  if (launcher) list.note(name, "launcher", launcherName(ends, mpi));

  const isUnsafe = list.checks.some(({ topic, status }) => topic === "route" && status === "fault");
  if (isUnsafe || (!emulator && link.emulator.driver !== "none")) return;
  const baseRttMs = emulator ? await list.attempt(name, "path", () => checkCleanPath(list, name, ends, emulator)) : 0;
  if (baseRttMs === undefined) return;
  const path = launcher && { link: name, ends, launcher, emulator, switches, baseRttMs, sleepingRanks: !link.between };
  if (path) await list.attempt(name, "trial cell", () => checkTrialCell(list, path));
  if (!emulator) return;

  const laws = trialCells({ rttMs: [0], lossPercent: [1], lossDistribution: [...LOSS_DISTRIBUTIONS] }).filter(
    ({ condition }) => !unsupported(link.emulator, condition),
  );
  const patient = { list, driver: link.emulator.driver, ends, emulator };
  if (!profile) {
    if (laws[0]) await list.attempt(name, "loss", () => checkDrops(patient, name, laws[0]!));
    return;
  }
  await list.attempt(patient.driver, "delay", () => characteriseDelay(patient, profile));
  for (const { loss } of laws.map(({ condition }) => condition!)) {
    await list.attempt(patient.driver, loss.distribution, () => characteriseLoss(patient, loss, profile));
  }
}
