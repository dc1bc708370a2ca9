import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { addBooking } from "../../../harness/schedule/add-booking.ts";
import { forecastCampaign } from "../../../harness/schedule/forecast.ts";
import { listBookings } from "../../../harness/schedule/list-bookings.ts";
import { measureCampaign } from "../../../harness/schedule/measure-campaign.ts";
import { reserveLink } from "../../../harness/schedule/reserve-link.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";
import { endWithTest, IS_ROOT, PATIENT, site, TINY } from "./site.ts";
import { documentedSubscriber } from "./subscriber.ts";

test("a run in one's own reservation publishes its events, is listed, and teaches `plan`", async () => {
  const { inventory, folder, cli } = site();
  await reserveLink({ inventory, duration: "1h" });
  const endpoint = `ipc://${folder}/run.sock`;
  const heard = documentedSubscriber(endpoint);

  const { exitCode, stderr } = await cli(["run", "tiny.yaml", "--events", endpoint]);

  expect(exitCode, stderr).toBe(0);
  await expect.poll(() => heard.at(-1)?.booking, PATIENT).toMatchObject({ kind: "manual", state: "complete" });
  expect(heard.filter(({ type, valid }) => type === "attempt-finished" && valid)).toHaveLength(1);
  expect(listBookings({ inventory }).bookings.map(({ state }) => state)).toEqual(["complete", "reserved"]);
  expect(forecastCampaign(TINY, { inventory }).learntFromCells).toBe(1);
});

test("`add` books after a run in progress, `watch` finds that run, and a kill frees its time", async () => {
  const { inventory, folder, cli, find } = site();
  writeFileSync(join(folder, "long.yaml"), JSON.stringify({ ...TINY, replicates: 200 }));
  const watcher = endWithTest(cli(["watch", "--json"]));
  let watched = "";
  watcher.stdout.on("data", (text) => (watched += text));
  const run = endWithTest(cli(["run", "long.yaml", "--lanes", "1"]));
  await expect.poll(() => watched, PATIENT).toContain('"type":"attempt-finished"');

  const [manual] = listBookings({ inventory }).bookings;
  expect(manual).toMatchObject({ kind: "manual", state: "running", name: "tiny" });
  expect((await addBooking(TINY, { inventory })).start).toBe(manual.end);
  await expect(reserveLink({ inventory, duration: 10 })).rejects.toThrow(`manual run ${manual.id}`);

  run.kill("SIGKILL");
  await run;
  await reserveLink({ inventory, duration: 10 });
  expect(find(manual.id)).toMatchObject({ state: "interrupted", ended: true });
});

test.runIf(IS_ROOT)(
  "a run is refused if it would reach someone else's booking, and pauses if it turns out to",
  async () => {
    const { inventory, folder, giveAway } = site();
    const reserved = await reserveLink({ inventory, at: "+10min", duration: "1h" });
    giveAway(reserved.id);
    const out = join(folder, "run");
    await expect(measureCampaign("paper", { inventory, out, lanes: 1 })).rejects.toMatchObject({
      inTheWay: reserved.id,
    });
    expect(existsSync(out)).toBe(false);

    vi.useFakeTimers({ toFake: ["Date"], now: Date.now(), shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    // The first cell takes five minutes, far past the forecast, and so does the second.
    const notices = [];
    const onEvent = ({ type, message }) => {
      if (type === "cell-started") vi.setSystemTime(Date.now() + 300_000);
      if (type === "notice") notices.push(message);
    };
    const result = await measureCampaign({ ...TINY, replicates: 4 }, { inventory, out, lanes: 1, onEvent });
    expect(result.state).toBe("paused");
    expect(readFileSync(join(out, "attempts.jsonl"), "utf8").trim().split("\n")).toHaveLength(2);
    expect(notices.at(-1)).toContain(`Pausing. uid 61001's reservation ${reserved.id}`);
  },
);

test("with no inventory, no usable state folder and no ZeroMQ, a run still measures", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "tiny.yaml"), JSON.stringify(TINY));
  const noZeromq = `const load = process.dlopen;
    process.dlopen = (module, file) => { if (file.includes("zeromq")) throw new Error("no ZeroMQ"); load(module, file); };`;
  writeFileSync(join(cwd, "no-zeromq.cjs"), noZeromq);
  const env = { XDG_STATE_HOME: join(cwd, "tiny.yaml"), NODE_OPTIONS: `--require ${cwd}/no-zeromq.cjs` };

  const { exitCode, stderr } = await mpiwan(["run", "tiny.yaml", "--events", "ipc://run.sock"], { cwd, env });

  expect(exitCode, stderr).toBe(0);
  expect(stderr).toContain("won't be in the schedule");
  expect(stderr.match(/without live events/g)).toHaveLength(2);
});
