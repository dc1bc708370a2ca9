import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes an inventory of the exposed testbed's hosts and these links into its folder, and returns the file. */
export function writeInventory({ folder, hosts }, links) {
  const file = join(folder, "inventory.yaml");
  writeFileSync(file, JSON.stringify({ stateDir: join(folder, "state"), hosts, links }));
  return file;
}

/** The link between one of the exposed testbed's pairs, with no emulator unless `more` names one. */
export const linkOfPair = (pair, more = {}) => ({
  between: [`local${pair}a`, `local${pair}b`],
  emulator: { driver: "none" },
  ...more,
});
