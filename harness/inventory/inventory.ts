import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { z } from "zod";
import { emulatorResources } from "../../drivers/emulator/drivers.ts";
import { InputError } from "../records/input-error.ts";
import { inventorySchema, type LinkConfig } from "./inventory-schema.ts";
import { readYaml } from "./read-yaml.ts";

export interface Inventory extends Readonly<z.infer<typeof inventorySchema>> {
  /** The folder that the inventory's relative paths start from. */
  readonly folder: string;
}

export interface Link extends LinkConfig {
  readonly name: string;
}

const DEFAULT_FILE = "inventory.yaml";

/** An inventory can name commands, so one that merely lies in the current folder must be trusted to be used. */
function checkOwner(file: string): void {
  const user = process.getuid?.();
  const { uid, mode } = statSync(file);
  if (user === undefined || ((uid === user || uid === 0) && !(mode & 0o002))) return;
  throw new InputError(
    `./${file} belongs to another user, or anyone may write to it, and an inventory can name commands. ` +
      `If you trust it, pass --inventory ${file}.`,
  );
}

/** Reads the named inventory; else ./inventory.yaml; else the built-in one. One that is already read is returned. */
export function readInventory(file?: string | Inventory): Inventory {
  if (typeof file === "object") return file;
  if (file === undefined && !existsSync(DEFAULT_FILE)) {
    return { ...inventorySchema.parse({ links: { local: { emulator: { driver: "local" } } } }), folder: process.cwd() };
  }
  if (file === undefined) checkOwner(DEFAULT_FILE);
  const path = file ?? DEFAULT_FILE;
  return { ...readYaml(inventorySchema, path), folder: dirname(resolve(path)) };
}

/** The named link, or the only one. */
export function findLink({ links }: Inventory, name?: string): Link {
  const names = Object.keys(links);
  const choices = `The inventory's links are: ${names.join(", ") || "none"}.`;
  if (name === undefined && names.length !== 1) throw new InputError(`Choose a link with --link. ${choices}`);
  const found =
    name === undefined || names.includes(name)
      ? (name ?? names[0])
      : names.find((each) => each.toLowerCase() === name.toLowerCase());
  if (found === undefined) throw new InputError(`No link is named "${name}". ${choices}`);
  return { ...links[found]!, name: found };
}

/** Where locks, bookings and undo records are. Without a shared folder, it is the user's own. */
export const stateFolder = ({ stateDir }: Inventory): string =>
  stateDir ?? join(process.env["XDG_STATE_HOME"] || join(homedir(), ".local", "state"), "mpiwan");

/** Everything that a link uses, under names that are the same in every user's inventory. */
export function linkResources({ hosts }: Inventory, { name, between, emulator, fallback }: Link): string[] {
  if (!between) return [`link ${name}`];
  const machine = (host: string): string => `host ${hosts[host]!.ssh.replace(/^(ssh:\/\/)?(.*@)?/, "").toLowerCase()}`;
  const ports = [emulator, fallback].flatMap((config) => (config ? emulatorResources(config, machine) : []));
  return [...new Set([...between.map(machine), ...ports])];
}
