import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCommand } from "../../../drivers/host/run-command.ts";
import { diagnoseLink } from "../../../harness/doctor/doctor.ts";
import { exposedTestbed } from "../../exposed-testbed.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";
import { site } from "../../site.ts";
import { BASIC, PASSWORD, standInNe2 } from "../../stand-ins/ne2.ts";

const NONE = { emulator: { driver: "none" } };
const worded = ({ checks }, wanted) =>
  checks
    .filter(({ status }) => status === wanted)
    .map(({ subject, topic, message, fix = "" }) => `${subject} ${topic}: ${message} ${fix}`);
const diagnose = (exposed, link, options = {}) =>
  diagnoseLink({ inventory: site(exposed, link).inventory, ...options });

test("with no inventory, the local testbed is found ready", async () => {
  const { exitCode, stdout } = await mpiwan(["doctor"], { cwd: scratchFolder() });
  expect(exitCode, stdout).toBe(0);
  expect(stdout).toMatch(/loss +set to 1 % periodic, it dropped 100 of 10000 forward and 100 of 10000 reverse/);
  expect(stdout).toContain("Link local is ready");
});

test("one visit finds a fault on each host and on the switch, each with its fix, and exits with 1", async () => {
  const exposed = await exposedTestbed();
  writeFileSync(exposed.knownHosts, readFileSync(exposed.knownHosts, "utf8").split("\n")[1]);
  exposed.hosts.local0b.dataInterface = "eth2";
  site(exposed, { ...NONE, switches: [{ address: "127.0.0.1", ports: ["1"], communityEnv: "UNSET_X7" }] });

  const { exitCode, stdout } = await mpiwan(["doctor", "--json"], { cwd: exposed.folder });

  expect(exitCode).toBe(1);
  expect(worded(JSON.parse(stdout), "fault")).toEqual([
    expect.stringMatching(/^wan switches: .*UNSET_X7 is not set/),
    expect.stringMatching(/^local0a ssh: .*not in known_hosts. Run `ssh/),
    expect.stringMatching(/^local0b probe: no interface eth2 .*These are: .*wan/),
  ]);
});

test("data interfaces on different networks are a fault, and offloads and kept TCP metrics are warnings", async () => {
  const exposed = await exposedTestbed();
  const { hosts, folder } = exposed;
  Object.assign(hosts.local0b, { dataInterface: "mgmt", controlInterface: "wan" });
  // An account that may not flush, on a kernel that saves them.
  writeFileSync(join(folder, "ip"), "#!/bin/sh\nexit 2\n", { mode: 0o755 });
  hosts.local0b.setup += ` PATH=${folder}:$PATH`;
  await runCommand(exposed.testbed.pairs[0].hosts[1], ["sh", "-c", "echo 0 >/proc/sys/net/ipv4/tcp_no_metrics_save"]);

  const diagnosis = await diagnose(exposed, NONE);

  expect(worded(diagnosis, "fault")).toEqual([
    expect.stringMatching(/^local0a route: Packets to 10.77.1.2 leave by mgmt, so they miss wan/),
    expect.stringMatching(/^local0b route: Packets to 10.77.0.1 leave by wan/),
  ]);
  expect(worded(diagnosis, "warning").join("\n")).toMatch(/local0b offloads: .*sudo ethtool -K mgmt tso off/);
  expect(worded(diagnosis, "warning").join("\n")).toMatch(/tcp metrics: .*tcp_no_metrics_save=1/);
});

test("an emulator that is not cabled into the path fails the trial cell and the loss check", async () => {
  const exposed = await exposedTestbed(2);
  const ne2 = await standInNe2(exposed.testbed.pairs[1].emulator);

  const diagnosis = await diagnose(exposed, { emulator: ne2.config });

  expect(worded(diagnosis, "fault")).toEqual([
    expect.stringMatching(/^wan trial cell: asked for an RTT of 2\d ms, measured \d\.\d+ ms .*cabled/),
    expect.stringMatching(/^wan loss: .*it dropped 0 of/),
  ]);
});

test("characterising shows a device's delay each way and its own gaussian law, and saves no secret", async () => {
  const exposed = await exposedTestbed();
  const ne2 = await standInNe2(exposed.testbed.pairs[0].emulator);
  const found = structuredClone(ne2.ports);
  // This firmware takes the deviation to be a fifth of what it is told.
  const impair = ne2.impair.bind(ne2);
  const narrowed = ({ drop, ...way }) => ({ ...way, drop: drop && { ...drop, gaussianDeviation: 0.05 } });
  ne2.impair = (ways) => impair(ways.map(narrowed));
  const out = join(exposed.folder, "report.json");

  const diagnosis = await diagnose(exposed, { emulator: ne2.config }, { characterise: true, out });

  const { delays, losses } = diagnosis.characterisation;
  expect(worded(diagnosis, "fault")).toEqual([]);
  for (const { addedRttMs, forwardMs, reverseMs } of delays) {
    expect(Math.max(Math.abs(forwardMs - addedRttMs / 2), Math.abs(reverseMs - addedRttMs / 2))).toBeLessThan(0.75);
  }
  const forward = Object.fromEntries(
    losses.filter((loss) => loss.direction === "forward").map((loss) => [loss.distribution, loss]),
  );
  expect(Object.keys(forward)).toEqual(["periodic", "uniform", "poisson", "gaussian"]);
  expect(forward.periodic).toMatchObject({ followsOurLaw: true, gaps: { meanPackets: 100, deviationPackets: 0 } });
  // An even law from 1 to 199 has a deviation of 199 / √12.
  expect(Math.abs(forward.uniform.gaps.deviationPackets - 57.4)).toBeLessThan(6);
  expect(Math.abs(forward.gaussian.gaps.deviationPackets - 5)).toBeLessThan(1);
  expect(worded(diagnosis, "warning").join("\n")).toMatch(/gaussian: .*not mpiwan's law/);
  expect(ne2.ports[1].defaultProfile.packetDrop.rdmSel).toEqual(found[1].defaultProfile.packetDrop.rdmSel);

  const report = readFileSync(out, "utf8");
  expect(JSON.parse(report).transcript.map(({ request }) => request)).toContainEqual(expect.stringMatching(/^PUT/));
  for (const hidden of [PASSWORD.split(" ")[0], BASIC, ...ne2.issued, "127.0.0.1", "10.77.0", '"admin"']) {
    expect(report).not.toContain(hidden);
  }
});
