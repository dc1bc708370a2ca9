import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import type { Exchange } from "../../drivers/emulator/device.ts";
import { isDevice, type DeviceConfig } from "../../drivers/emulator/drivers.ts";
import type { Emulator } from "../../drivers/emulator/emulator.ts";
import { CONTROL_INTERFACE, DATA_INTERFACE } from "../../drivers/local-testbed/layout.ts";
import { openLink, type OpenLink } from "../campaign/link/open-link.ts";
import { findLink, linkResources, readInventory, type Inventory, type Link } from "../inventory/inventory.ts";
import { InputError } from "../records/input-error.ts";
import { refuseIfBooked } from "../schedule/refuse-if-booked.ts";
import { saveBugReport } from "./bug-report.ts";
import type { Characterisation } from "./characterise.ts";
import { Checklist, warning, type Check } from "./checklist.ts";
import { examineLink, type Parts } from "./examine-link.ts";

export interface DoctorOptions {
  /** An inventory, or its file. By default ./inventory.yaml, else the built-in one. */
  readonly inventory?: string | Inventory | undefined;
  /** May be left out when the inventory has only one. */
  readonly link?: string | undefined;
  /** Also measure the emulator's delay each way, and the gaps between its drops under each law. */
  readonly characterise?: boolean | undefined;
  /** Where `characterise` saves its bug report; by default characterise-LINK.json. */
  readonly out?: string | undefined;
  readonly onCheck?: ((check: Check) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Diagnosis {
  readonly link: string;
  /** True if no check found a fault. */
  readonly healthy: boolean;
  readonly checks: readonly Check[];
  readonly characterisation?: Characterisation;
  readonly reportFile?: string;
}

const [CHECK_SECONDS, CHARACTERISE_SECONDS] = [30, 120];

type Examine = (parts: Parts) => Promise<void>;

async function withLocalLink(list: Checklist, link: Link, mtu: number, examine: Examine): Promise<void> {
  const { startLocalTestbed } = await import("../../drivers/local-testbed/local-testbed.ts");
  await using testbed = await startLocalTestbed(1, mtu);
  list.note(link.name, "testbed", "made two hosts in namespaces");
  const network = { dataInterface: DATA_INTERFACE, controlInterface: CONTROL_INTERFACE };
  await examine({ link, ...testbed.pairs[0]!, networks: [network, network] });
}

/** The emulator, if it answers and has no fault. */
function checkEmulator(list: Checklist, opened: OpenLink, config: DeviceConfig, topic: string) {
  return list.attempt(config.driver, topic, async (): Promise<Emulator | undefined> => {
    const emulator = await opened.openEmulator(config);
    const findings = await emulator.findings();
    list.note(config.driver, topic, "answers, and nothing on it is in the way", findings);
    return findings.some(({ severity }) => severity === "fault") ? undefined : emulator;
  });
}

async function withRemoteLink(list: Checklist, opened: OpenLink, examine: Examine): Promise<void> {
  const { link, hosts, inventory } = opened;
  const emulator = isDevice(link.emulator) ? await checkEmulator(list, opened, link.emulator, "emulator") : undefined;
  if (isDevice(link.fallback)) await checkEmulator(list, opened, link.fallback, "fallback");
  const network = (end: 0 | 1) => {
    const { dataInterface, controlInterface } = inventory.hosts[opened.between[end]]!;
    return { dataInterface: dataInterface!, controlInterface };
  };
  await examine({ link, hosts, networks: [network(0), network(1)], emulator });
}

function checkReportFile(link: Link, file: string): void {
  if (link.emulator.driver === "none") throw new InputError(`Link ${link.name} has no emulator to characterise.`);
  try {
    accessSync(dirname(file), constants.W_OK);
  } catch {
    throw new InputError(`Can't save ${file}: its folder is missing or can't be written. Choose another with --out.`);
  }
}

/** Checks a link's hosts, MPI, emulator, switches and path, under its locks, and leaves it as it was found. */
export async function diagnoseLink(options: DoctorOptions = {}): Promise<Diagnosis> {
  const inventory = readInventory(options.inventory);
  const link = findLink(inventory, options.link);
  const reportFile = options.out ?? `characterise-${link.name}.json`;
  if (options.characterise) checkReportFile(link, reportFile);
  refuseIfBooked(
    inventory,
    linkResources(inventory, link),
    options.characterise ? CHARACTERISE_SECONDS : CHECK_SECONDS,
  );
  const list = new Checklist(options.signal ?? new AbortController().signal, options.onCheck);
  const characterisation = options.characterise ? { delays: [], losses: [] } : undefined;
  const transcript: Exchange[] = [];
  const examine: Examine = (parts) => examineLink(list, parts, characterisation);

  await list.attempt(link.name, "link", async () => {
    if (link.emulator.driver === "local") return withLocalLink(list, link, link.emulator.mtu, examine);
    await using opened = openLink(inventory, link, {
      lockFor: "doctor",
      notice: (message) => list.note(link.name, "leftovers", "", [warning(message, "Nothing more is needed.")]),
      transcript: (exchange) => transcript.push(exchange),
    });
    await withRemoteLink(list, opened, examine);
  });

  const diagnosis = { link: link.name, healthy: list.healthy, checks: list.checks };
  if (!characterisation) return diagnosis;
  saveBugReport(reportFile, inventory, { ...diagnosis, driver: link.emulator.driver, characterisation, transcript });
  return { ...diagnosis, characterisation, reportFile };
}
