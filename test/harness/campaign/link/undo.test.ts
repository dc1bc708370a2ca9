import * as fs from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { resetLink } from "../../../../harness/doctor/reset.ts";
import { lossOf } from "../../../drivers/emulator/conditions.ts";
import { scratchFolder } from "../../../run-cli.ts";
import { site, UNUSED_HOSTS } from "../../../site.ts";
import { standInNe2 } from "../../../stand-ins/ne2.ts";

const NOBODY = 65_534;
const STANDING = { enabled: true, delay: 2500, units: "US" };

/** The device and the undo record as they are at the instant that a run's last request arrives. */
async function killedRun() {
  const ne2 = await standInNe2();
  await ne2.change(1, { defaultProfile: { ethernetDelay: STANDING } });
  const found = structuredClone(ne2.ports);
  const wan = site({ folder: scratchFolder(), hosts: UNUSED_HOSTS }, { emulator: ne2.config });
  const undo = join(wan.stateDir, "undo");
  let file, text, left;
  {
    await using opened = wan.open();
    const emulator = await opened.openEmulator(opened.link.emulator);
    await emulator.setDelay({ addedRttMs: 93 });
    ne2.misbehave = ({ method }) => {
      file = join(undo, fs.readdirSync(undo)[0]);
      if (method === "PUT") text ??= fs.readFileSync(file, "utf8");
    };
    await emulator.setLoss(lossOf(10, "uniform"));
    left = structuredClone(ne2.ports);
    ne2.misbehave = () => undefined;
  }
  ne2.ports = left;
  const leave = (change, mode = 0o644) => {
    fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(text), ...change }));
    fs.chmodSync(file, mode);
  };
  const reset = async () => (await resetLink({ inventory: wan.inventory })).repairs.join("\n");
  return { ne2, wan, found, file, undo, record: JSON.parse(text), leave, reset };
}

const settings = (ports) => JSON.parse(JSON.stringify(ports).replaceAll('"false"', "false"));
/** Anyone may have written a file with this mode, so it counts as another user's. */
const FOREIGN = 0o666;

test.for([0o644, FOREIGN])("reset puts back what was found, once: mode %d", async (mode) => {
  const { ne2, found, leave, reset } = await killedRun();
  leave({}, mode);

  expect(await reset()).toMatch(/^Undid what \S+ run left on ixia-ne2 at \S+$/);

  expect(settings(ne2.ports)).toEqual(settings(found));
  expect(await reset()).toBe("");
});

test("a setting that someone has changed since the kill is left alone", async () => {
  const { ne2, leave, reset } = await killedRun();
  leave();
  await ne2.change(2, { defaultProfile: { ethernetDelay: { delay: 12 } } });

  expect(await reset()).toMatch(/Port 2's ethernetDelay has been changed since/);

  expect(ne2.ports[2].defaultProfile).toMatchObject({ ethernetDelay: { delay: 12 }, packetDrop: { enabled: false } });
});

test("another user's record can't raise an impairment, or set anything else", async () => {
  const { ne2, record, leave, reset } = await killedRun();
  const port = {
    ethernetDelay: { enabled: true, delay: 9, units: "S", pdvMode: "NONE" },
    packetDrop: { enabled: true, rdmSel: { dist: "PERIODIC", interval: 1, burstlen: 1 } },
    shaper: { enabled: true },
  };
  leave({ found: { ...record.found, 1: port, 3: port } }, FOREIGN);
  ne2.requests.length = 0;

  expect(await reset()).toMatch(/another user's record can't raise it/);

  const off = { enabled: false };
  expect(ne2.ports[1].defaultProfile).toMatchObject({ ethernetDelay: off, packetDrop: off, shaper: off });
  expect(ne2.requests.filter(({ path }) => path.endsWith("/3"))).toEqual([]);
});

const PLANTS = {
  "half a record": ({ file }) => fs.writeFileSync(file, '{"format":'),
  "another device's record": ({ leave }) => leave({ device: "ixia-ne2, elsewhere" }),
  "a huge file": ({ leave }) => leave({ padding: "x".repeat(100_000) }),
  "a link": ({ file, wan }) => fs.symlinkSync(wan.inventory, file),
  "a pipe": ({ file }) => execa("mkfifo", [file]),
  "a folder": ({ file }) => fs.mkdirSync(file),
};

test.for(Object.entries(PLANTS))("%s in a record's place is reported, and changes nothing", async ([, plant]) => {
  const run = await killedRun();
  await plant(run);
  const before = structuredClone(run.ne2.ports);

  expect(await run.reset()).toMatch(/^Ignored .*, which is not a valid undo record.$/);

  expect(run.ne2.ports).toEqual(before);
  expect(fs.existsSync(run.wan.inventory)).toBe(true);
  expect(await run.reset()).toBe("");
});

test("reset leaves a link that a run is using alone", async () => {
  const { wan, leave, reset } = await killedRun();
  leave();
  wan.open();

  await expect(reset()).rejects.toThrow(/is in use by .*a test/);
});

test("a record stays while the device can't be restored", async () => {
  const { ne2, wan, found, leave, reset } = await killedRun();
  leave();
  const opened = wan.open();
  const emulator = await opened.openEmulator(opened.link.emulator);
  await emulator.setDelay({ addedRttMs: 50 });
  ne2.misbehave = () => 404;

  await expect(opened[Symbol.asyncDispose]()).rejects.toThrow(/may still be impaired.*mpiwan reset --link wan/);
  await expect(reset()).rejects.toThrow(/may still be impaired/);

  ne2.misbehave = () => undefined;
  await reset();
  expect(settings(ne2.ports)).toEqual(settings(found));
});

// Only root can be two users.
test.runIf(process.getuid() === 0)("a user repairs a record that they can't remove, once", async () => {
  const { ne2, wan, found, file, leave } = await killedRun();
  leave();
  fs.chownSync(file, NOBODY - 1, NOBODY - 1);
  fs.chmodSync(join(wan.stateDir, ".."), 0o755);
  const modules = new URL("../../../../build/modules/", import.meta.url);
  // All is loaded first, since that user may not be able to read this checkout.
  const program = `
    const { resetLink } = await import("${modules}harness/doctor/reset.js");
    await Promise.all([import("${modules}drivers/emulator/ixia-ne2/driver.js"), import("fs-native-extensions")]);
    process.setuid(${NOBODY});
    for (const _ of [1, 2]) console.log((await resetLink({ inventory: process.argv[1] })).repairs.length);`;

  const { stdout } = await execa(process.execPath, ["--input-type=module", "-e", program, wan.inventory]);

  expect(stdout).toBe("1\n0");
  expect(settings(ne2.ports)).toEqual(settings(found));
  expect(fs.existsSync(file)).toBe(true);
});
