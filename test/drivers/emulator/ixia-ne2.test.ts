import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { EmulatorFault, EmulatorUnreachable } from "../../../drivers/emulator/emulator.ts";
import { scratchFolder } from "../../run-cli.ts";
import { openAlone } from "../../site.ts";
import { BASIC, PASSWORD, standInNe2 } from "../../stand-ins/ne2.ts";
import { lossOf } from "./conditions.ts";

const puts = (ne2) => ne2.requests.splice(0).filter(({ method }) => method === "PUT");
const failure = (promise) => promise.then(expect.unreachable, (error) => error);

async function opened(settings) {
  const ne2 = await standInNe2();
  return { ne2, ...(await openAlone({ ...ne2.config, ...settings })) };
}

test("each port gets half the RTT, and a PUT holds only the part that changes", async () => {
  const { ne2, emulator } = await opened();

  await emulator.setDelay({ addedRttMs: 366 });
  const ethernetDelay = { enabled: true, delay: 183, units: "MS", pdvMode: "NONE" };
  expect(puts(ne2).map(({ body }) => body)).toEqual([1, 2].map(() => ({ defaultProfile: { ethernetDelay } })));

  await emulator.setLoss(lossOf(0.1, "gaussian", "reverse"));
  const packetDrop = { enabled: true, rdmSel: { dist: "GAUSSIAN", interval: 1000, burstlen: 1, stddev: 250 } };
  expect(puts(ne2).map(({ path, body }) => [path, body])).toEqual([
    ["/api/hw/Port/2", { defaultProfile: { packetDrop } }],
  ]);

  await emulator.setDelay({ addedRttMs: 366 });
  expect(puts(ne2)).toEqual([]);
});

test("the Gaussian deviation can go as a percentage, and the run records which", async () => {
  const { ne2, emulator } = await opened({ stddevUnit: "percent" });

  await emulator.setLoss(lossOf(0.1, "gaussian"));

  expect(ne2.ports[1].defaultProfile.packetDrop.rdmSel.stddev).toBe(25);
  expect(await emulator.describe()).toMatchObject({ stddevUnit: "percent", "hwInfo.model": "stand-in" });
});

test("a lapsed token leads to one new login", async () => {
  const { ne2, emulator } = await opened();
  ne2.tokens.clear();

  await emulator.setDelay({ addedRttMs: 10 });

  expect(ne2.issued).toHaveLength(2);
  expect(ne2.ports[2].defaultProfile.ethernetDelay.delay).toBe(5);
});

test("a refused login is sent once, and is not taken for a device out of reach", async () => {
  const ne2 = await standInNe2();
  vi.stubEnv("NE2_PASSWORD", "not-the-password");

  const error = await failure(openAlone(ne2.config));

  expect(error.message).toMatch(/refused the login of admin. Check the password in NE2_PASSWORD/);
  expect(error).not.toBeInstanceOf(EmulatorUnreachable);
  expect(ne2.requests).toHaveLength(1);
});

test("a device that never answers is out of reach", async () => {
  const ne2 = await standInNe2();
  ne2.misbehave = () => "silence";

  await expect(openAlone({ ...ne2.config, timeoutSeconds: 0.1 })).rejects.toThrow(EmulatorUnreachable);
});

test("lasting 500s cost only the cell, and what the device echoes gives away no secret", async () => {
  const { ne2, emulator, exchanges } = await opened();
  const facts = await emulator.describe();
  ne2.misbehave = ({ method }) => method === "PUT" && 500;

  const error = await failure(emulator.setDelay({ addedRttMs: 10 }));

  expect(error.message).toMatch(/answered PUT \/api\/hw\/Port\/1 with 500: .*Token \[secret\] for admin:\[secret\]/);
  expect(error).not.toBeInstanceOf(EmulatorFault);
  const shown = JSON.stringify([facts, exchanges, error.stack]);
  for (const secret of ["horse", BASIC, ...ne2.issued]) expect(shown).not.toContain(secret);
  expect(PASSWORD).toContain("horse");
});

test("a setting that is accepted and not stored is a fault", async () => {
  const { ne2, emulator } = await opened();
  ne2.misbehave = ({ method, path }) => method === "PUT" && path.endsWith("2") && "forget";

  await expect(emulator.setLoss(lossOf(0.1))).rejects.toThrow(/accepted .* for port 2's packetDrop, but reads back/);
});

test.for([
  ["our delay", { defaultProfile: { ethernetDelay: { delay: 7 } } }, /ethernetDelay.delay went from 5 to 7/],
  ["the shaper", { defaultProfile: { shaper: { enabled: "true" } } }, /shaper.enabled went from false to true/],
  ["a profile", { profiles: [{ tag: "mine", enabled: true }] }, /profiles.0.tag went from nothing to "mine"/],
])("someone else's change to %s stops the run, between our changes or during one", async ([, change, message]) => {
  const [between, during] = [await opened(), await opened()];
  for (const { emulator } of [between, during]) await emulator.setDelay({ addedRttMs: 10 });

  await between.ne2.change(1, change);
  during.ne2.misbehave = ({ method }) => void (method === "PUT" && during.ne2.change(1, change));

  await expect(between.emulator.setDelay({ addedRttMs: 20 })).rejects.toThrow(message);
  await expect(during.emulator.setLoss(lossOf(1))).rejects.toThrow(message);
  during.ne2.misbehave = () => undefined;
});

test("alarms, named profiles and other impairments are found", async () => {
  const ne2 = await standInNe2();
  await ne2.change(1, { profiles: [{ tag: "voice", enabled: "true" }, { tag: "old" }], policer: { enabled: true } });
  await ne2.change(2, { defaultProfile: { reorder: { enabled: "true" } } });
  Object.assign(ne2.alarms, { LOS: "red", LOL: "red" });
  const { emulator } = await openAlone({ ...ne2.config, ignoreAlarms: ["LOL"] });

  const faults = (await emulator.findings()).filter(({ severity }) => severity === "fault");

  expect(faults.map(({ message }) => message)).toEqual([
    expect.stringMatching(/Port 1 has the profile "voice" on/),
    "Port 1 has port policer on.",
    "Port 2 has reorder on.",
    "Port 1's alarm LOS is red.",
    "Port 2's alarm LOS is red.",
  ]);
  await expect(emulator.counters()).rejects.toThrow(/alarm LOS is red/);
});

test("a certificate must be trusted, whatever the environment says", async () => {
  const folder = scratchFolder();
  const subject = "-subj /CN=emulator -addext subjectAltName=IP:127.0.0.1";
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out ca.pem ${subject}`;
  await execa("openssl", request.split(" "), { cwd: folder });
  const [key, cert] = ["key", "ca.pem"].map((name) => readFileSync(join(folder, name)));
  const ne2 = await standInNe2(undefined, { key, cert });
  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");

  const error = await failure(openAlone(ne2.config));
  expect(error.message).toMatch(/certificate .* is not trusted: self.signed certificate. Name it.* as caFile/);
  expect(error).not.toBeInstanceOf(EmulatorUnreachable);
  expect(ne2.requests).toEqual([]);

  const { emulator } = await openAlone({ ...ne2.config, caFile: "ca.pem" }, folder);
  expect(await emulator.findings()).toEqual([]);
});
