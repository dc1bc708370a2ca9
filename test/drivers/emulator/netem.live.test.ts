import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { netemSchema } from "../../../drivers/emulator/netem/config.ts";
import { openDevice } from "../../../drivers/emulator/open-device.ts";
import { runCommand } from "../../../drivers/host/run-command.ts";
import { shippedPath } from "../../../harness/records/shipped.ts";
import { exposedTestbed } from "../../exposed-testbed.ts";
import { lossOf } from "./conditions.ts";

// The shipped script on end hosts with this machine's kernel, which has the IP hooks that user-mode-linux lacks.
const SCRIPT = shippedPath("drivers/emulator/netem/mpiwan-netem.sh");
const shell = (host, line) => runCommand(host, ["sh", "-ec", line]);
const state = (host) => shell(host, "nft list ruleset; tc qdisc show; ip -br link; ethtool -k mgmt");
const DROPPING = /numgen inc mod \d+ @positions/;

/** The management link is a veth pair, whose offloads are on. The hosts are reached by neither link. */
async function openOn(hosts, settings) {
  const ends = hosts.map((host) => ({ host, interface: "mgmt" }));
  const device = await openDevice(netemSchema.parse({ driver: "netem", ...settings }), { ends, transcript() {} });
  onTestFinished(() => device.close());
  return device;
}

async function session(host, ...requests) {
  const script = await host.spawn(["bash", "-p", "-c", readFileSync(SCRIPT, "utf8"), "mpiwan-netem", "mgmt"]);
  const answers = [];
  for (const request of requests) {
    script.write(`${request}\n`);
    let answer;
    do answer = await script.readLine();
    while (answer?.startsWith("mpiwan-line"));
    answers.push(answer);
  }
  return { script, answers };
}

/** The testbed has a process namespace of its own, so the script that this finds is the test's. */
async function signalScript(host, signal) {
  const id = await runCommand(host, ["pgrep", "-o", "-f", "^bash -p -c"]);
  await shell(host, `kill -s ${signal} ${id}; while kill -s 0 ${id}; do sleep 0.01; done`);
}

const testHosts = async () => (await exposedTestbed()).testbed.pairs[0].hosts;

test("offloads go off with the first change, and everything is put back", async () => {
  const hosts = await testHosts();
  const found = await state(hosts[1]);
  const device = await openOn(hosts);
  expect(await state(hosts[1])).toBe(found);

  await device.setLoss(lossOf(1));
  expect(found).toContain("tx-tcp-segmentation: on");
  expect(await state(hosts[1])).toMatch(/table inet .*@positions.*tx-tcp-segmentation: off/s);

  await device.restore();
  expect(await state(hosts[1])).toBe(found);
});

test("a host clears itself when the harness goes silent or away, and the next session clears a killed one's", async () => {
  const [host] = await testHosts();
  const found = await state(host);

  const silent = await session(host, "hold 1", "loss 10 1\n3");
  expect(silent.answers).toEqual(["mpiwan-ok", "mpiwan-ok"]);
  await silent.script.exited;
  expect(await state(host)).toBe(found);

  const away = await session(host, "hold 60", "loss 10 1\n3");
  expect(await state(host)).toMatch(DROPPING);
  await away.script[Symbol.asyncDispose]();
  await expect.poll(() => state(host), { timeout: 10_000 }).toBe(found);

  const killed = await session(host, "hold 60", "loss 10 1\n3");
  await signalScript(host, "KILL");
  await killed.script.exited;
  expect(await state(host)).toMatch(DROPPING);
  await session(host, "hold 60");
  expect(await state(host)).toBe(found);
});

test("a lost session fails the cell under way, and the next cell starts anew", async () => {
  const hosts = await testHosts();
  const device = await openOn(hosts);
  await device.setLoss(lossOf(1));

  await signalScript(hosts[0], "TERM");

  await expect(device.snapshot()).rejects.toMatchObject({ name: "CommandFailed" });
  await expect(device.setLoss(lossOf(1))).rejects.toThrow(/session .* was lost/);
  await device.setDelay({ addedRttMs: 0 });
  await device.setLoss(lossOf(2));
  for (const host of hosts) expect(await state(host)).toMatch(DROPPING);
});

test("someone else's queue is a finding, and their change in mid-run is a fault", async () => {
  const hosts = await testHosts();
  await shell(hosts[0], "tc qdisc add dev mgmt ingress");
  const device = await openOn(hosts);

  const faults = (await device.findings()).filter(({ severity }) => severity === "fault");
  expect(faults).toMatchObject([{ message: "local0a mgmt already has a queue of the kind ingress." }]);

  await device.setLoss(lossOf(1));
  await shell(hosts[1], "ethtool -K mgmt gro on");
  await expect(device.setLoss(undefined)).rejects.toThrow(/Someone else changed .*generic-receive-offload/);
  await device.restore();
  expect(await state(hosts[0])).toContain("qdisc ingress");
});

test("the script takes nothing but an interface and numbers", async () => {
  const [host] = await testHosts();
  const found = await state(host);
  const bad = [
    "delay 1ms 0 0 1",
    "delay 1 0 0",
    "delay 010 0 0 1",
    "loss x",
    "loss 10 2\n1}",
    "loss 10 3\n1 2",
    "numbers 1",
  ];

  const { script, answers } = await session(host, "hold 60", ...bad);

  expect(answers.slice(1)).toEqual(bad.map(() => "mpiwan-error"));
  expect(await state(host)).toBe(found);
  await script[Symbol.asyncDispose]();
  for (const words of [[], ["lo"], ["../mgmt"], ["-a"], ["mgmt", "wan"], ["absent0"]]) {
    await expect(runCommand(host, [SCRIPT, ...words])).rejects.toThrow(/status 2: (usage|there is no interface)/);
  }
});

// Only root can be two users. The rule and the copy exist only in the testbed's own mounts.
test.runIf(process.getuid() === 0)("an ordinary account needs sudo for just the script and its interface", async () => {
  const hosts = await testHosts();
  const asNobody = "setpriv --reuid nobody --regid nogroup --clear-groups".split(" ");
  const accounts = hosts.map((host) => ({ name: host.name, spawn: (words) => host.spawn([...asNobody, ...words]) }));
  const script = "/run/bin/mpiwan-netem";
  const allow = (rule) =>
    shell(hosts[0], `printf '%s\\n' 'Defaults !fqdn, !pam_acct_mgmt, !pam_session, !syslog' '${rule}' >/run/sudoers`);
  await runCommand(hosts[0], ["install", "-D", SCRIPT, script]);
  await allow(`nobody ALL=(root) NOPASSWD: ${script} wan`);
  for (const host of hosts)
    await shell(host, "chmod 440 /run/sudoers; mount --no-mtab --bind /run/sudoers /etc/sudoers");
  const found = await state(hosts[0]);

  await expect(openOn(accounts, { script })).rejects.toThrow(
    `add to its sudoers: USER ALL=(root) NOPASSWD: ${script} mgmt`,
  );

  await allow(`nobody ALL=(root) NOPASSWD: ${script} mgmt`);
  const device = await openOn(accounts, { script });
  await device.setLoss(lossOf(1));
  expect(await state(hosts[0])).toMatch(DROPPING);
  await device.close();
  await expect.poll(() => state(hosts[0]), { timeout: 10_000 }).toBe(found);
});
