import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { describe, expect, test } from "vitest";
import { repeatRows } from "../../../../harness/store/rows.ts";
import { exposedTestbed } from "../../../exposed-testbed.ts";
import { site } from "../../../site.ts";
import { standInAnue } from "../../../stand-ins/anue.ts";
import { BASIC, standInNe2 } from "../../../stand-ins/ne2.ts";

const CLEAN = { delay: { addedRttMs: 0 }, loss: null };
const QUICK = { rttMs: 10, messageBytes: 1024, repeats: 2 };

/** How each stand-in is made to show each fault, and which of its requests set the loss or the delay. */
const DEVICES = {
  "ixia-ne2": {
    start: standInNe2,
    refusal: 401,
    breakdown: 500,
    setsLoss: ({ body }) => body?.defaultProfile.packetDrop?.enabled,
    setsDelay: ({ body }) => body?.defaultProfile.ethernetDelay?.enabled,
  },
  "anue-tcl": {
    start: standInAnue,
    refusal: "access denied",
    breakdown: "internal error",
    setsLoss: (command) => command.startsWith("set_profile_drop -enable true"),
    setsDelay: (command) => /^set_profile_delay -delay [1-9]/.test(command),
  },
};

async function cabledIn(start, settings) {
  const exposed = await exposedTestbed();
  const line = exposed.testbed.pairs[0].emulator;
  const device = await start(line);
  return { line, device, folder: exposed.folder, wan: site(exposed, { emulator: { ...device.config, ...settings } }) };
}

describe.for(Object.entries(DEVICES))("%s", ([driver, { start, refusal, breakdown, setsLoss, setsDelay }]) => {
  test("a campaign comes through errors and a time-out, and leaves the link clean", async () => {
    const { line, device, wan } = await cabledIn(start, { timeoutSeconds: 1.5 });
    // More in a row than one request's retries, so that a cell loses an attempt.
    const faults = [...Array.from({ length: 6 }, () => breakdown), "silence"];
    device.misbehave = (request) => setsDelay(request) && faults.shift();
    const lossDistribution = ["periodic", "uniform", "poisson", "gaussian"];

    const { exitCode, stderr } = await wan.run({ rttMs: 22, lossPercent: 3, lossDistribution, cellBudgetSeconds: 2 });

    expect(exitCode, stderr).toBe(0);
    const run = wan.readRun();
    expect(faults).toEqual([]);
    expect(run.attempts[0].observation.error).toContain(breakdown);
    const [link] = run.manifest.links;
    expect(link.emulator).toMatchObject({ driver, facts: { kind: "hardware" } });
    expect(link.lossChecks.filter(({ passed }) => passed)).toHaveLength(8);
    const readings = run.attempts.filter(({ verdict }) => verdict.valid).map(({ observation }) => observation.reading);
    expect(readings.map(({ appliedLossPercent }) => appliedLossPercent)).toEqual(lossDistribution.map(() => 3.0303));
    for (const { emulatorCounters } of readings)
      expect(Math.max(...Object.values(emulatorCounters))).toBeGreaterThan(0);
    for (const row of repeatRows(run)) expect(Math.abs(row.measured_rtt_ms - 22)).toBeLessThanOrEqual(1);
    expect(await line.snapshot()).toEqual(CLEAN);
    expect(readdirSync(join(wan.stateDir, "undo"))).toEqual([]);
  });

  test("nothing valid is recorded past a refused login or a setting that is ignored", async () => {
    const { device, wan } = await cabledIn(start);
    const fails = async (campaign) => {
      const { exitCode, stderr } = await wan.run({ ...QUICK, ...campaign });
      expect(exitCode, stderr).toBe(1);
      return stderr;
    };

    device.misbehave = () => refusal;
    expect(await fails({ lossPercent: 0.1 })).toMatch(/refused the login|access denied/);

    device.misbehave = () => undefined;
    device.ignores = ["loss"];
    expect(await fails({ lossPercent: 0.1 })).toMatch(/failed its loss check: set to 0.1 % poisson loss forward/);

    device.ignores = ["delay"];
    await fails({ lossPercent: 0.1 });
    expect(wan.readRun().attempts.map(({ verdict }) => verdict.faults[0].check)).toEqual(["rtt", "rtt", "rtt"]);
  });

  test("reset clears the link after a SIGKILL", async () => {
    const { line, device, wan } = await cabledIn(start);
    const running = wan.run({ ...QUICK, lossPercent: 10 });
    let delayed = false;
    device.misbehave = (request) => {
      delayed ||= setsDelay(request);
      if (delayed && setsLoss(request)) running.kill("SIGKILL");
    };
    await running;
    device.misbehave = () => undefined;
    expect((await line.snapshot()).delay.addedRttMs).toBeGreaterThan(9);

    const { exitCode, stdout, stderr } = await wan.reset();

    expect(exitCode, stderr).toBe(0);
    expect(stdout).toContain(`run left on ${driver}`);
    expect(await line.snapshot()).toEqual(CLEAN);
  });
});

test("Ctrl-C restores the ports as they were found, and no secret is in a file, a message or the process list", async () => {
  const { line, device: ne2, folder, wan } = await cabledIn(standInNe2);
  await ne2.change(1, { defaultProfile: { ethernetDelay: { enabled: true, delay: 3, units: "MS" } } });
  const running = wan.run({ ...QUICK, rttMs: [10, 11, 12] }, { env: { MPIWAN_DEBUG: "1" } });
  const files = () =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
  const seen = [];
  let [stats, failures] = [0, 0];
  ne2.misbehave = ({ path }) => {
    if (path !== "/api/stats/Port/1") return undefined;
    if (failures++ < 3) return 500;
    ne2.tokens.clear();
    ne2.misbehave = (request) => {
      if (request.path !== path || ++stats !== 4) return;
      seen.push(execaSync("ps", ["-eww", "-o", "args"]).stdout, ...files());
      running.kill("SIGINT");
    };
    return undefined;
  };

  const { exitCode, stdout, stderr } = await running;

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/The run was interrupted/);
  expect((await line.snapshot()).delay.addedRttMs).toBe(3);
  const everything = [stdout, stderr, ...seen, ...files()].join("\n");
  for (const sign of ["mpiwan-probe rank", "mpiwan-undo", "admin:[secret]"]) expect(everything).toContain(sign);
  expect(ne2.issued).toHaveLength(2);
  for (const secret of ["c0rrect", BASIC, ...ne2.issued]) expect(everything.includes(secret)).toBe(false);
});

test("a change in the vendor's GUI stops the run, and stays", async () => {
  const { line, device: ne2, wan } = await cabledIn(standInNe2);
  const shaper = { enabled: true };
  ne2.misbehave = ({ path }) => {
    if (path.includes("stats")) void ne2.change(2, { defaultProfile: { shaper } });
  };

  const stopped = await wan.run(QUICK);

  expect(stopped.stderr).toMatch(/Someone else changed .*2.defaultProfile.shaper.enabled went from false to true/);
  expect(wan.readRun().attempts).toEqual([]);
  expect(await line.snapshot()).toEqual(CLEAN);
  expect((await wan.run(QUICK)).stderr).toMatch(/not fit to measure with.\nPort 2 has shaper on/);
});
