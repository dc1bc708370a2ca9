import { isDevice, type EmulatorConfig } from "../../../drivers/emulator/drivers.ts";
import { findLink, readInventory, type Inventory } from "../../inventory/inventory.ts";
import { openLink, type OpenLink } from "./open-link.ts";

export interface ResetOptions {
  /** An inventory, or its file. By default ./inventory.yaml, else the built-in one. */
  readonly inventory?: string | Inventory | undefined;
  /** May be left out when the inventory has only one. */
  readonly link?: string | undefined;
}

export interface ResetResult {
  readonly link: string;
  /** What was done about each undo record; none if no run left one. */
  readonly repairs: readonly string[];
}

/** Reaches an emulator only if a killed run left something on it. */
export async function repairIfLeft(opened: OpenLink, config: EmulatorConfig | undefined): Promise<void> {
  if (isDevice(config) && opened.undoRecords(config).pending().length > 0)
    await (await opened.openEmulator(config)).close();
}

/** Undoes what a killed run left on a link's emulator and its fallback. Throws `ResourceBusy` while a run has it. */
export async function resetLink(options: ResetOptions = {}): Promise<ResetResult> {
  const inventory = readInventory(options.inventory);
  const link = findLink(inventory, options.link);
  const repairs: string[] = [];
  // The local testbed ends with its run.
  if (!link.between) return { link: link.name, repairs };
  await using opened = openLink(inventory, link, { lockFor: "reset", notice: (report) => repairs.push(report) });
  const failures: string[] = [];
  for (const config of [link.emulator, link.fallback]) {
    await repairIfLeft(opened, config).catch((error: Error) => failures.push(error.message));
  }
  if (failures.length === 0) return { link: link.name, repairs };
  throw new Error([`Link ${link.name} may still be impaired.`, ...failures, ...repairs].join("\n"));
}
