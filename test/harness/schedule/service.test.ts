import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { linkResources, findLink } from "../../../harness/inventory/inventory.ts";
import { lockResources } from "../../../harness/locks/lock-resources.ts";
import { addBooking } from "../../../harness/schedule/add-booking.ts";
import { listBookings } from "../../../harness/schedule/list-bookings.ts";
import { DAY, PATIENT, site, startService, TINY } from "./site.ts";

const HOOK = 'printf "%s|%s|%s\\n" "$MPIWAN_ID" "$MPIWAN_STATE" "$MPIWAN_NAME" >>told; cat >told.json';
const starts = (events) => events.filter(({ type }) => type === "run-started").length;

function rewrite(file, change) {
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, "utf8")), ...change }));
}

test("a campaign that keeps failing is retried twice, and then the hook is told once, with its name as text", async () => {
  const { inventory, folder, ended } = site({ dead: true, service: { retryDelaySeconds: 0, hook: HOOK } });
  const name = "../$(touch ran)`touch ran`'\"\nBcc: x";
  const { id } = await addBooking({ ...TINY, name }, { inventory, link: "ab" });
  const { events } = await startService(inventory);

  const booking = await ended(id);
  expect(booking).toMatchObject({ state: "failed", error: expect.stringMatching(/^[ab]: /) });
  expect(starts(events)).toBe(3);
  expect(fs.readFileSync(join(folder, "told"), "utf8")).toBe(`${id}|failed|${name.replace("\n", " ")}\n`);
  expect(JSON.parse(fs.readFileSync(join(folder, "told.json"), "utf8"))).toMatchObject({ id, name, state: "failed" });
  expect(fs.existsSync(join(folder, "ran"))).toBe(false);
  expect(fs.readdirSync(join(folder, "state/runs")).map((run) => join(folder, "state/runs", run))).toEqual([
    booking.folder,
  ]);
});

test("a retry waits its delay, in a slot of its own", async () => {
  const { inventory, find } = site({ dead: true, service: { retryDelaySeconds: 3600 } });
  const { id } = await addBooking(TINY, { inventory, link: "ab" });
  const { events } = await startService(inventory);
  await expect.poll(() => Date.parse(find(id).start) - Date.now(), PATIENT).toBeGreaterThan(3_500_000);
  expect([find(id).state, starts(events)]).toEqual(["waiting", 1]);
});

test.each([
  [{ campaign: { ...TINY, setup: "touch ran" } }, "setup is not a known key"],
  [{ campaign: { ...TINY, replicates: 10_000, rttMs: Array.from({ length: 11 }, (_, ms) => ms) } }, "at most 100000"],
  [{ link: "mine", resources: ["mine"], cron: "* * * * * *" }, 'No link is named "mine"'],
])("a booking that was edited by hand is validated again, and not retried: %#", async (change, message) => {
  const { inventory, fileOf, ended, stateDir } = site({ dead: true, service: { hook: "exit 3" } });
  const { id } = await addBooking(TINY, { inventory, link: "ab" });
  rewrite(fileOf(id), change);
  const { events, logged } = await startService(inventory);
  expect(await ended(id)).toMatchObject({ state: "failed", error: expect.stringContaining(message) });
  expect([starts(events), fs.readdirSync(join(stateDir, "runs"))]).toEqual([0, []]);
  expect(fs.readdirSync(join(stateDir, "locks")).join()).not.toContain("mine");
  expect(logged.at(-1)).toMatch(/The hook failed .* status 3/);
});

test("the service waits for the lock that a manual run takes, and starts other links meanwhile", async () => {
  const { inventory, stateDir, ended, find } = site({ dead: true, service: { retries: 0 } });
  const lock = lockResources(stateDir, linkResources(inventory, findLink(inventory, "ab")), "a test");
  onTestFinished(() => lock[Symbol.dispose]());
  const blocked = await addBooking(TINY, { inventory, link: "de" });
  const free = await addBooking(TINY, { inventory, link: "cf" });
  const { events } = await startService(inventory);
  await ended(free.id);
  expect([find(blocked.id).state, starts(events)]).toEqual(["waiting", 1]);
  lock[Symbol.dispose]();
  await ended(blocked.id);
  expect(starts(events)).toBe(2);
});

test("a recurring booking runs once for all the times that the service missed, and then waits for its next", async () => {
  const { inventory, find } = site({ dead: true, service: { retries: 0 } });
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2091, 0, 1, 12), shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const { id } = await addBooking(TINY, { inventory, link: "ab", cron: "0 2 * * *" });
  vi.setSystemTime(Date.now() + 5 * DAY);
  const { events } = await startService(inventory);
  await expect.poll(() => find(id).lastRun?.state, PATIENT).toBe("failed");
  expect(find(id)).toMatchObject({ state: "waiting", start: expect.stringMatching(/^2091-01-07T02:00/) });
  expect(starts(events)).toBe(1);

  vi.setSystemTime(new Date(2091, 0, 7, 2));
  await expect.poll(() => find(id).start, PATIENT).toMatch(/^2091-01-08T02:00/);
  expect(new Set(events.flatMap(({ booking }) => booking?.folder ?? [])).size).toBe(2);
});

test("a run folder that can't be written, or a status that a power cut emptied, ends in a clear error", async () => {
  const { inventory, stateDir, ended } = site({ service: { retries: 0 } });
  await startService(inventory);
  fs.rmdirSync(join(stateDir, "runs"));
  fs.writeFileSync(join(stateDir, "runs"), "");
  const { id } = await addBooking(TINY, { inventory });
  fs.writeFileSync(join(stateDir, "service", `${id}.${process.getuid()}.json`), "");
  expect(await ended(id)).toMatchObject({ state: "failed", error: expect.stringContaining("Can't write to") });
});

test("there is one service to a state folder, and users see whether it is up", async () => {
  const { inventory } = site();
  const { stop } = await startService(inventory);
  await expect(startService(inventory)).rejects.toThrow("already serving");
  expect(listBookings({ inventory }).service).toBe("up");
  await stop();
  expect(listBookings({ inventory }).service).toBe("down");
});

test("the service refuses a runs folder that is a link, or that others may write to", async () => {
  const { inventory, stateDir, folder } = site();
  fs.mkdirSync(stateDir);
  fs.symlinkSync(folder, join(stateDir, "runs"));
  await expect(startService(inventory)).rejects.toThrow("must be a folder");
  fs.rmSync(join(stateDir, "runs"));
  fs.mkdirSync(join(stateDir, "runs"));
  fs.chmodSync(join(stateDir, "runs"), 0o1777);
  await expect(startService(inventory)).rejects.toThrow("Only the service may write");
});
