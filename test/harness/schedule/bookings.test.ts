import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { InputError } from "../../../harness/records/input-error.ts";
import { addBooking } from "../../../harness/schedule/add-booking.ts";
import { cancelBooking } from "../../../harness/schedule/cancel-booking.ts";
import { forecastCampaign } from "../../../harness/schedule/forecast.ts";
import { listBookings } from "../../../harness/schedule/list-bookings.ts";
import { reserveLink } from "../../../harness/schedule/reserve-link.ts";
import { CLI, mpiwan, scratchFolder } from "../../run-cli.ts";
import { DAY, expectNoOverlap, HOUR, IS_ROOT, site, TINY } from "./site.ts";

const lengthMs = ({ start, end }) => Date.parse(end) - Date.parse(start);

test("50 `schedule add` processes at once make 50 bookings, and none overlap", { timeout: 120_000 }, async () => {
  const { cli } = site();
  const adds = await Promise.all(Array.from({ length: 50 }, () => cli(["schedule", "add", "paper"])));
  expect(adds.filter(({ exitCode }) => exitCode !== 0).map(({ stderr }) => stderr)).toEqual([]);
  const { bookings } = JSON.parse((await cli(["schedule", "list", "--json"])).stdout);
  expect(new Set(bookings.map(({ id }) => id)).size).toBe(50);
  expectNoOverlap(bookings);
});

test("a booking takes the first free slot on every host and emulator that its link uses", async () => {
  const { inventory } = site({ dead: true });
  const reserved = await reserveLink({ inventory, link: "ab", duration: "2h" });
  const add = (link) => addBooking(TINY, { inventory, link });
  const [disjoint, sameHost, sameEmulator] = [await add("cf"), await add("bc"), await add("de")];
  expect([sameHost.start, sameEmulator.start]).toEqual([reserved.end, reserved.end]);
  expect(Date.parse(disjoint.start)).toBeLessThanOrEqual(Date.now());
});

test("a booking lasts the plan's duration and a quarter, and spreads over nights if it must", async () => {
  const { inventory } = site({ dead: true });
  const long = { ...TINY, workload: "bulk", cellBudgetSeconds: 600, replicates: 100 };
  const planMs = 1000 * forecastCampaign(long, { inventory, links: ["ab"] }).expectedSeconds;
  expect(lengthMs(await addBooking(long, { inventory, link: "ab" })) / planMs).toBeCloseTo(1.25, 3);
  const { slots } = await addBooking(long, { inventory, link: "cf", at: "2091-01-01 12:00", window: "22:00-06:00" });
  expect(slots.map(({ start }) => start.slice(0, 16))).toEqual(["01", "02", "03"].map((day) => `2091-01-${day}T22:00`));
  expect(slots.slice(0, 2).map(lengthMs)).toEqual([8 * HOUR, 8 * HOUR]);
});

test("a refusal says what is in the way and when the link is free, in local time with its zone", async () => {
  const { cli, openFiles } = site({ dead: true });
  const inBerlin = (...words) => cli(["schedule", ...words], { TZ: "Europe/Berlin" });
  const reserved = await inBerlin(
    "reserve",
    "--link",
    "ab",
    "--at",
    "2091-07-01 09:00",
    "--for",
    "3h",
    "--note",
    "cabling",
  );
  expect(reserved.stdout).toContain("from 2091-07-01 09:00:00 +02:00 to 2091-07-01 12:00:00 +02:00");

  const refused = await inBerlin("add", "tiny.yaml", "--link", "bc", "--at", "2091-07-01T08:00Z");
  expect(refused.exitCode).toBe(1);
  expect(refused.stderr).toMatch(/reservation \w{8} \("cabling"\) has host b from 2091-07-01 09:00:00 \+02:00/);
  expect(openFiles()).toHaveLength(1);
  const [, free] = /free for long enough from (.*)\.$/.exec(refused.stderr);
  expect(free).toBe("2091-07-01 12:00:00 +02:00");
  expect((await inBerlin("add", "tiny.yaml", "--link", "bc", "--at", free)).exitCode).toBe(0);
});

describe("a recurring booking", () => {
  test("holds each of its runs, however far ahead", async () => {
    const { inventory } = site();
    const { id } = await addBooking(TINY, { inventory, cron: "0 2 * * *" });
    await expect(reserveLink({ inventory, at: "2091-05-05 01:00", duration: "2h" })).rejects.toMatchObject({
      inTheWay: id,
    });
    await expect(addBooking(TINY, { inventory, cron: "0 2 29 2 *" })).rejects.toMatchObject({ inTheWay: id });
    await reserveLink({ inventory, at: "2091-05-05 03:00", duration: "2h" });
    await expect(addBooking(TINY, { inventory, cron: "0 4 * * *" })).rejects.toThrow("The run at 2091-05-05 04:00");
    await addBooking(TINY, { inventory, cron: "0 5 * * *" });
  });

  test("that leaves no room is named in the refusal", async () => {
    const { inventory } = site({ dead: true });
    await addBooking(TINY, { inventory, link: "bc", cron: "0 * * * *" });
    const long = { ...TINY, workload: "bulk", cellBudgetSeconds: 600, replicates: 8 };
    await expect(addBooking(long, { inventory, link: "ab" })).rejects.toThrow(
      /campaign \w{8} \("tiny"\).*not free for long enough/,
    );
    await addBooking(long, { inventory, link: "ab", window: "0-12" });
    expectNoOverlap(listBookings({ inventory }).bookings.flatMap(({ slots }) => slots));
  });
});

test.each([
  [{ at: "2001-01-01 10:00" }, "has passed"],
  [{ at: "+1h", cron: "0 2 * * *" }, "not both"],
  [{ cron: "0 0 30 2 *" }, "never comes"],
  [{ cron: "0 12 * * *", window: "22:00-06:00" }, "never comes within"],
  [{ cron: "* * * * *" }, "starts it again after 60 s"],
  [{ window: "22:00-22:01" }, "too short"],
  [{ link: "anue" }, "No link is named"],
  [{ campaign: { ...TINY, lossPercent: [120] } }, "at most 100"],
  [
    { campaign: { ...TINY, workload: "bulk", cellBudgetSeconds: 86_400, replicates: 10_000 }, link: "ab" },
    "at most 366",
  ],
])("%j is bad input, and books nothing", async ({ campaign = "paper", ...options }, message) => {
  const { inventory } = site({ dead: true });
  const error = await addBooking(campaign, { inventory, link: "ab", ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
  expect(listBookings({ inventory }).bookings).toEqual([]);
});

test("cancelling frees the time, once", async () => {
  const { inventory } = site();
  const first = await addBooking(TINY, { inventory, at: "2091-01-01" });
  expect(await cancelBooking(first.id.toUpperCase(), { inventory })).toMatchObject({ state: "cancelled", ended: true });
  expect((await addBooking(TINY, { inventory, at: "2091-01-01" })).start).toBe(first.start);
  await expect(cancelBooking(first.id, { inventory })).rejects.toThrow("already ended");
  for (const id of ["", "../x", "0"]) await expect(cancelBooking(id, { inventory })).rejects.toThrow("No booking has");
});

test("with no inventory and no service, one user books, is told that the service is down, and sees a timeline", async () => {
  const cwd = scratchFolder();
  const cli = (...words) => mpiwan(["schedule", ...words], { cwd, env: { XDG_STATE_HOME: cwd } });
  expect((await cli("list")).stdout).toBe("Nothing is booked.");
  expect(fs.readdirSync(cwd)).toEqual([]);
  await cli("reserve", "--at", "+29min", "--for", "30min", "--note", "two\nlines \u001b[2J");
  const added = await cli("add", "paper");
  expect([added.exitCode, added.stderr]).toEqual([0, expect.stringContaining("The service is down")]);

  const { stdout } = await cli("list");
  expect(stdout).toMatch(/local +waiting .* paper\n.* local +reserved .* two lines +\[2J\n/);
  expect(stdout).toMatch(/ █+·+\n.* ·{28}█{31}·\n/);
});

test("the past is not read, beyond what is shown", async () => {
  const { inventory, spool } = site();
  const { id } = await addBooking(TINY, { inventory });
  await cancelBooking(id, { inventory });
  fs.writeFileSync(join(spool, `closed-${Date.now() - DAY}-00000000-00000000.json`), "damaged");
  expect(listBookings({ inventory, past: 1 })).toMatchObject({ bookings: [{ id }], problems: [] });
  expect(listBookings({ inventory, past: 2 }).problems).toHaveLength(1);
});

test("files that are no bookings are named, and hold up nobody", async () => {
  const { inventory, fileOf, folder } = site();
  const { id } = await addBooking(TINY, { inventory });
  const good = JSON.parse(fs.readFileSync(fileOf(id), "utf8"));
  const write = (name, change, file = fileOf(name)) =>
    fs.writeFileSync(file, JSON.stringify({ ...good, id: name, ...change }));
  write("00000001", {}, join(folder, "elsewhere"));
  fs.symlinkSync(join(folder, "elsewhere"), fileOf("00000001"));
  execFileSync("mkfifo", [fileOf("00000002")]);
  write("00000003", { version: 2 });
  write("00000004", { campaign: "tiny.yaml" });
  write("00000005", { id });
  write("00000006", { cron: "nightly" });
  write("00000007", { window: "1-2", timeZone: "Mars/Olympus" });
  write("00000008", {});
  fs.chmodSync(fileOf("00000008"), 0o666);
  write("00000009", {});
  fs.truncateSync(fileOf("00000009"), 2 ** 32);
  fs.writeFileSync(fileOf("0000000a"), "private words");

  await addBooking(TINY, { inventory });
  const { bookings, problems } = listBookings({ inventory });
  expect(bookings).toHaveLength(2);
  const causes = [
    "symbolic link",
    "plain file",
    "version",
    "campaign",
    "its id",
    "cron",
    "Mars",
    "may write",
    "2 MiB",
    "not JSON",
  ];
  expect(problems.toSorted()).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(problems.join()).not.toContain("private");
});

test("a user may have 1,000 bookings open", async () => {
  const { inventory, fileOf } = site();
  const text = fs.readFileSync(fileOf((await addBooking(TINY, { inventory })).id), "utf8");
  for (let count = 1; count < 1000; count++) {
    const id = String(count).padStart(8, "0");
    fs.writeFileSync(fileOf(id), JSON.stringify({ ...JSON.parse(text), id }));
  }
  await expect(addBooking(TINY, { inventory })).rejects.toThrow("at most 1000 bookings");
});

test.runIf(IS_ROOT)("on a full disk, `add` fails clearly and leaves the other bookings whole", async () => {
  const { folder, stateDir } = site();
  fs.mkdirSync(stateDir);
  const script = `mount -t tmpfs -o size=64k none state && "$@" schedule add paper >/dev/null 2>&1
    cat /dev/zero >state/filler 2>/dev/null; "$@" schedule add paper 2>&1; echo "status $?"; ls -A state/bookings | wc -l`;
  const output = execFileSync("unshare", ["-m", "sh", "-c", script, "sh", process.execPath, CLI], { cwd: folder });
  expect(String(output)).toMatch(/^mpiwan: Can't write .*no space left.*\nstatus 1\n1\n$/);
});

test("a manual run that a reboot ended holds no time, though another process now has its id", async () => {
  const { inventory, fileOf, find } = site();
  const { id } = await reserveLink({ inventory, duration: "2h" });
  const manual = {
    ...JSON.parse(fs.readFileSync(fileOf(id), "utf8")),
    kind: "manual",
    state: "running",
    pid: process.pid,
  };
  fs.writeFileSync(fileOf(id), JSON.stringify(manual));
  await expect(reserveLink({ inventory, duration: 60 })).rejects.toMatchObject({ inTheWay: id });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + HOUR });
  onTestFinished(() => vi.useRealTimers());
  await reserveLink({ inventory, duration: 60 });
  expect(find(id).state).toBe("interrupted");
});
