import { repairLink } from "../../campaign/link/repair.ts";
import { findLink, type Inventory } from "../../inventory/inventory.ts";
import { ResourceBusy } from "../../locks/lock-resources.ts";
import { firstClash, rivalsFor } from "../calendar/claims.ts";
import { knownResources, readSpool } from "../spool/spool.ts";

/** Undoes what a kill or a power cut left on the emulators, since the next to use one may be working by hand. */
export async function repairLinks(inventory: Inventory, log: (message: string) => void): Promise<void> {
  for (const link of Object.keys(inventory.links)) {
    const reservations = readSpool(inventory).open.filter(({ request }) => request.kind === "reservation");
    const now = { startMs: Date.now(), endMs: Date.now() + 1 };
    // The settings may be the reserver's own by now.
    if (firstClash(rivalsFor(knownResources(inventory, link), reservations), now)) continue;
    try {
      for (const repair of await repairLink(inventory, findLink(inventory, link))) log(`Link ${link}: ${repair}`);
    } catch (error) {
      if (!(error instanceof ResourceBusy)) log((error as Error).message);
    }
  }
}
