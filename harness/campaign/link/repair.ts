import { isDevice, type EmulatorConfig } from "../../../drivers/emulator/drivers.ts";
import type { Inventory, Link } from "../../inventory/inventory.ts";
import { openLink, type OpenLink } from "./open-link.ts";

/** Reaches an emulator only if a killed run left something on it. */
export async function repairIfLeft(opened: OpenLink, config: EmulatorConfig | undefined): Promise<void> {
  if (isDevice(config) && opened.undoRecords(config).pending().length > 0)
    await (await opened.openEmulator(config)).close();
}

/** Undoes what a killed run left on a link's emulator and its fallback, and says what it did about each. */
export async function repairLink(inventory: Inventory, link: Link): Promise<string[]> {
  const repairs: string[] = [];
  // The local testbed ends with its run.
  if (!link.between) return repairs;
  await using opened = openLink(inventory, link, { lockFor: "reset", notice: (report) => repairs.push(report) });
  const failures: string[] = [];
  for (const config of [link.emulator, link.fallback]) {
    await repairIfLeft(opened, config).catch((error: Error) => failures.push(error.message));
  }
  if (failures.length === 0) return repairs;
  throw new Error([`Link ${link.name} may still be impaired.`, ...failures, ...repairs].join("\n"));
}
