import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { seededChance } from "../../../chance/chance.ts";
import { addBooking } from "../../../harness/schedule/add-booking.ts";
import { forecastCampaign } from "../../../harness/schedule/forecast.ts";
import { exposedTestbed } from "../../exposed-testbed.ts";
import { descendantsOf, stillRunning } from "../../processes.ts";
import { endWithTest, expectEachCellOnce, PATIENT, site, startService, TINY } from "./site.ts";
import { documentedFields, documentedSubscriber } from "./subscriber.ts";

const LOCAL = { emulator: { driver: "local" } };
const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);

test("campaigns finish with each cell once, though the service is killed at random moments", async () => {
  const { inventory, cli, find, ended, folder } = site({
    links: { one: LOCAL, two: LOCAL },
    service: { retries: 10, retryDelaySeconds: 0, hook: 'echo "$MPIWAN_ID" >>told' },
  });
  // Cells of many lengths, so that every kill finds some finished, some running and some waiting.
  const campaign = { ...TINY, rttMs: [0, 10, 30, 60, 100, 150] };
  const ids = [];
  for (const link of ["one", "two", "one"]) ids.push((await addBooking(campaign, { inventory, link })).id);
  const logs = () => ids.map((id) => linesOf(join(find(id).folder ?? folder, "attempts.jsonl")));
  const chance = seededChance(6, "kills");

  const snapshots = [];
  for (let kill = 0; kill < 6 && !ids.every((id) => find(id).ended); kill++) {
    const before = logs().flat().length;
    const service = endWithTest(cli(["serve"]));
    // Every other kill falls while it starts, and the rest soon after a cell is stored.
    const hasMoved = () => logs().flat().length > before || ids.every((id) => find(id).ended);
    await expect.poll(() => kill % 2 === 0 || hasMoved(), PATIENT).toBe(true);
    await sleep(chance() * (kill % 2 ? 300 : 1500));
    const children = descendantsOf(service.pid);
    service.kill("SIGKILL");
    await service;
    snapshots.push({ logs: logs(), states: ids.map((id) => find(id).state) });
    await expect.poll(() => stillRunning(children), PATIENT).toEqual([]);
  }
  endWithTest(cli(["serve"]));

  for (const id of ids) {
    expect(await ended(id)).toMatchObject({ state: "complete" });
    expectEachCellOnce(find(id).folder, 6);
  }
  for (const snapshot of snapshots)
    expect(logs().map((log, at) => log.slice(0, snapshot.logs[at].length))).toEqual(snapshot.logs);
  expect(snapshots.flatMap(({ states }) => states)).toContain("interrupted");
  expect(new Set(linesOf(join(folder, "told")))).toEqual(new Set(ids));
});

test("python3-zmq reads a served campaign as documented, `watch` follows it, and `plan` learns from it", async () => {
  const { inventory, stateDir, cli } = site();
  await startService(inventory);
  const heard = documentedSubscriber(`ipc://${stateDir}/service/events.sock`);
  await expect.poll(() => heard[0], PATIENT).toMatchObject({ version: 1, type: "state", bookings: [] });

  const { id } = await addBooking({ ...TINY, rttMs: [5, 50] }, { inventory });
  const watched = await cli(["watch", id]);

  expect(watched.exitCode, watched.stderr).toBe(0);
  expect(watched.stdout).toMatch(/^ID +Owner.*2\/2 cells.*on local: complete, in /s);
  await expect.poll(() => heard.at(-1).booking, PATIENT).toMatchObject({ id, state: "complete", ended: true });
  expect(heard.map(({ sequence }) => sequence)).toEqual(heard.map((_, at) => heard[0].sequence + at));
  const types = [
    "state",
    "booking",
    "run-started",
    "notice",
    "link-opened",
    "cell-started",
    "attempt-finished",
    "run-finished",
  ];
  expect(new Set(heard.map(({ type }) => type))).toEqual(new Set(types));
  for (const message of heard) {
    const fields = documentedFields(message.type).filter((name) => !name.endsWith("?") || name.slice(0, -1) in message);
    expect(new Set(Object.keys(message))).toEqual(new Set(fields.map((name) => name.replace("?", ""))));
  }
  expect(forecastCampaign(TINY, { inventory }).learntFromCells).toBe(2);
});

/** Two links between real hosts, whose emulators add nothing and only note what they are told. */
async function notedLinks(pairs) {
  const { hosts } = await exposedTestbed(pairs);
  const names = Object.keys(hosts);
  const link = (pair) => ({
    between: names.slice(2 * pair, 2 * pair + 2),
    emulator: { driver: "command", set: `echo set >>told${pair}`, clear: `echo clear >>told${pair}` },
  });
  const links = Object.fromEntries(Array.from({ length: pairs }, (_, pair) => [`link${pair}`, link(pair)]));
  const made = site({ hosts, links, service: { retryDelaySeconds: 0, retries: 10 } });
  return { ...made, lastTold: (pair) => linesOf(join(made.folder, `told${pair}`)).at(-1) };
}

test("a campaign that outlasts its window pauses between cells, restores the link and resumes the next night", async () => {
  const { inventory, find, ended, lastTold } = await notedLinks(1);
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2091, 0, 1, 23), shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const { id } = await addBooking({ ...TINY, rttMs: [0], replicates: 3 }, { inventory, window: "22:00-06:00" });
  const dawn = new Date(2091, 0, 2, 6);
  const { events } = await startService(inventory, ({ type }) => {
    if (type === "cell-started" && Date.now() < dawn) vi.setSystemTime(dawn);
  });

  await expect
    .poll(() => find(id), PATIENT)
    .toMatchObject({ state: "paused", start: expect.stringMatching(/^2091-01-02T22:00/) });
  expect(events.filter(({ type }) => type === "attempt-finished")).toHaveLength(1);
  expect(lastTold(0)).toBe("clear");

  vi.setSystemTime(new Date(2091, 0, 2, 22));
  expect(await ended(id)).toMatchObject({ state: "complete" });
  expectEachCellOnce(find(id).folder, 3);
});

test("disjoint links run side by side; a cancel, a stop and a restart after a kill each restore the link", async () => {
  const { inventory, folder, cli, find, lastTold } = await notedLinks(2);
  writeFileSync(join(folder, "long.yaml"), JSON.stringify({ ...TINY, rttMs: [0], replicates: 500 }));
  const add = async (link) => (await addBooking(join(folder, "long.yaml"), { inventory, link })).id;
  const [first, second] = [await add("link0"), await add("link1")];
  writeFileSync(join(folder, "long.yaml"), "The booking has its own copy.");
  const service = endWithTest(cli(["serve"]));
  await expect
    .poll(() => Math.min(...[first, second].map((id) => find(id).progress?.valid ?? 0)), PATIENT)
    .toBeGreaterThan(0);
  expect([find(first).state, find(second).state, lastTold(0)]).toEqual(["running", "running", "set"]);

  const cancelled = await cli(["schedule", "cancel", first]);
  expect(cancelled.stdout).toBe(`Booking ${first} is cancelled. Its finished cells are in ${find(first).folder}.`);
  expect([lastTold(0), find(second).state]).toEqual(["clear", "running"]);

  service.kill("SIGTERM");
  expect((await service).exitCode).toBe(0);
  expect([lastTold(1), find(second).state]).toEqual(["clear", "waiting"]);

  // After a kill, the next service restores the link even though the campaign never comes back.
  const { valid } = find(second).progress;
  const killed = endWithTest(cli(["serve"]));
  await expect.poll(() => find(second).progress.valid, PATIENT).toBeGreaterThan(valid);
  killed.kill("SIGKILL");
  await killed;
  await cli(["schedule", "cancel", second]);
  expect(lastTold(1)).toBe("set");
  await startService(inventory);
  await expect.poll(() => lastTold(1), PATIENT).toBe("clear");
});
