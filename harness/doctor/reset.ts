import { repairLink } from "../campaign/link/repair.ts";
import { findLink, linkResources, readInventory, type Inventory } from "../inventory/inventory.ts";
import { refuseIfBooked } from "../schedule/refuse-if-booked.ts";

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

/**
 * Undoes what a killed run left on a link. Throws `ResourceBusy` while a run has it, and `BookingConflict` in someone
 * else's time, when the settings may be theirs.
 */
export async function resetLink(options: ResetOptions = {}): Promise<ResetResult> {
  const inventory = readInventory(options.inventory);
  const link = findLink(inventory, options.link);
  refuseIfBooked(inventory, linkResources(inventory, link), 1);
  return { link: link.name, repairs: await repairLink(inventory, link) };
}
