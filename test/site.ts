import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openLink } from "../harness/campaign/link/open-link.ts";
import { findLink, readInventory } from "../harness/inventory/inventory.ts";
import { readRun } from "../harness/store/read-run.ts";
import { mpiwan, scratchFolder } from "./run-cli.ts";

/** For tests that reach only an emulator. Nothing ever connects to these. */
export const UNUSED_HOSTS = {
  a: { ssh: "127.0.0.1", dataInterface: "eth2" },
  b: { ssh: "127.0.0.2", dataInterface: "eth2" },
};

/** Writes an inventory whose one link, `wan`, joins the first two hosts, and gives the ways to use it. */
export function site({ folder, hosts }, link) {
  const inventory = join(folder, "inventory.yaml");
  const stateDir = join(folder, "state");
  const links = { wan: { between: Object.keys(hosts).slice(0, 2), ...link } };
  writeFileSync(inventory, JSON.stringify({ stateDir, hosts, links }));
  return {
    inventory,
    stateDir,
    run(campaign, options) {
      writeFileSync(join(folder, "campaign.yaml"), JSON.stringify({ name: "test", repeats: 4, ...campaign }));
      return mpiwan(["run", "campaign.yaml", "--out", "run"], { cwd: folder, ...options });
    },
    readRun: () => readRun(join(folder, "run")),
    reset: () => mpiwan(["reset", "--link", "wan"], { cwd: folder }),
    open(options) {
      const read = readInventory(inventory);
      const opened = openLink(read, findLink(read), { lockFor: "a test", notice() {}, ...options });
      onTestFinished(() => opened[Symbol.asyncDispose]());
      return opened;
    },
  };
}

/** Opens an emulator with no hosts. `exchanges` fills with its transcript. */
export async function openAlone(config, folder = scratchFolder()) {
  const exchanges = [];
  const alone = site({ folder, hosts: UNUSED_HOSTS }, { emulator: config });
  const opened = alone.open({ transcript: (exchange) => exchanges.push(exchange) });
  return { emulator: await opened.openEmulator(opened.link.emulator), exchanges };
}
