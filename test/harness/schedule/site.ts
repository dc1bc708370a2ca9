import { chmodSync, chownSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { readInventory } from "../../../harness/inventory/inventory.ts";
import { listBookings } from "../../../harness/schedule/list-bookings.ts";
import { serve } from "../../../harness/schedule/service/serve.ts";
import { cellResults, readRun } from "../../../harness/store/read-run.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";

export const TINY = { name: "tiny", rttMs: [5], messageBytes: [1024], repeats: 3 };
export const PATIENT = { timeout: 60_000, interval: 20 };
export const IS_ROOT = process.getuid() === 0;
export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** Links whose hosts refuse at once, without a packet sent. `ab` and `bc` share a host; `ab` and `de` an emulator. */
function deadLinks(folder) {
  const sshConfig = join(folder, "ssh_config");
  writeFileSync(sshConfig, "Host *\nProxyCommand false\n");
  const link = (between, device) => ({ between, emulator: { driver: "command", set: "true", clear: "true", device } });
  return {
    hosts: Object.fromEntries(
      ["a", "b", "c", "d", "e", "f"].map((ssh) => [ssh, { ssh, sshConfig, dataInterface: "eth2" }]),
    ),
    links: { ab: link(["a", "b"], "box"), bc: link(["b", "c"]), de: link(["d", "e"], "box"), cf: link(["c", "f"]) },
  };
}

/** A state folder with its inventory and a campaign file; with `dead`, several links that can be booked but not opened. */
export function site({ dead = false, ...entries } = {}) {
  const folder = scratchFolder();
  chmodSync(folder, 0o755);
  const stateDir = join(folder, "state");
  const links = dead ? deadLinks(folder) : { links: { local: { emulator: { driver: "local" } } } };
  writeFileSync(join(folder, "inventory.yaml"), JSON.stringify({ stateDir, ...links, ...entries }));
  writeFileSync(join(folder, "tiny.yaml"), JSON.stringify(TINY));
  const inventory = readInventory(join(folder, "inventory.yaml"));
  const spool = join(stateDir, "bookings");
  const find = (id) => listBookings({ inventory }).bookings.find((booking) => booking.id === id);
  return {
    folder,
    stateDir,
    spool,
    inventory,
    find,
    cli: (words, env = {}) => mpiwan(words, { cwd: folder, env }),
    fileOf: (id) => join(spool, `${id}.json`),
    /** Makes a booking another user's, who exists only as a number. */
    giveAway: (id) => chownSync(join(spool, `${id}.json`), 61_001, 61_001),
    openFiles: () => readdirSync(spool).filter((name) => !name.startsWith("closed")),
    ended: async (id) => {
      await expect.poll(() => find(id).ended, PATIENT).toBe(true);
      return find(id);
    },
  };
}

export function endWithTest(child) {
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  return child;
}

/** Runs the service in this process until the test ends. */
export async function startService(inventory, onEvent = () => {}) {
  const stopper = new AbortController();
  const [events, logged] = [[], []];
  let onLog;
  const ready = new Promise((resolve) => (onLog = resolve));
  const done = serve({
    inventory,
    signal: stopper.signal,
    onEvent: (event) => (events.push(event), onEvent(event)),
    log: (message) => onLog(logged.push(message)),
  });
  const stop = () => (stopper.abort(), done);
  onTestFinished(() => stop().catch(() => {}));
  await Promise.race([done, ready]);
  return { events, logged, stop };
}

export function expectNoOverlap(slots) {
  const times = slots.map(({ start, end }) => [Date.parse(start), Date.parse(end)]).sort(([a], [b]) => a - b);
  expect(times.filter(([start], index) => index > 0 && start < times[index - 1][1])).toEqual([]);
}

export function expectEachCellOnce(folder, cells) {
  const run = readRun(folder);
  expect(run.damage).toEqual([]);
  const counts = cellResults(run).map(({ attempts }) => attempts.filter(({ verdict }) => verdict.valid).length);
  expect(counts).toEqual(Array(cells).fill(1));
}
