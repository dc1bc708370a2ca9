import { join, resolve } from "node:path";
import { stateFolder, type Inventory } from "../../inventory/inventory.ts";

export interface ScheduleOptions {
  /** An inventory, or its file. By default ./inventory.yaml, else the built-in one. */
  readonly inventory?: string | Inventory | undefined;
}

/** The state folder's sticky folders, in which every user makes files. */
export const SHARED = {
  locks: "locks",
  spool: "bookings",
  durations: "durations",
  sockets: "events",
  undo: "undo",
} as const;

export const sharedPath = (inventory: Inventory, which: keyof typeof SHARED, name = ""): string =>
  join(stateFolder(inventory), SHARED[which], name);

/** The folder that only the service writes to, or a file in it. */
export const servicePath = (inventory: Inventory, name = ""): string => join(stateFolder(inventory), "service", name);

export const runsFolder = (inventory: Inventory): string =>
  resolve(inventory.folder, inventory.service.runsDir ?? join(stateFolder(inventory), "runs"));

export const serviceSocket = (inventory: Inventory): string => servicePath(inventory, "events.sock");
export const manualSocket = (inventory: Inventory, id: string): string =>
  sharedPath(inventory, "sockets", `${id}.sock`);
