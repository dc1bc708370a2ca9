import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { runCommand } from "../../../drivers/host/run-command.ts";
import { prepareEndpoint } from "../../../drivers/mpi/endpoint.ts";
import { sendTrain } from "../../../drivers/mpi/packet-train.ts";
import { switchesSchema } from "../../../drivers/snmp/switch-config.ts";
import { counterGrowth, openSwitches } from "../../../drivers/snmp/switches.ts";
import { cellResults } from "../../../harness/store/read-run.ts";
import { exposedTestbed } from "../../exposed-testbed.ts";
import { descendantsOf } from "../../processes.ts";
import { site } from "../../site.ts";
import { SECRETS, startSnmpd, V2C, V3 } from "./snmpd.ts";

const open = (config) => openSwitches(switchesSchema.parse([config]));

test("v2c and v3 both count a train's packets and bytes exactly, though the agent answers from a cache", async () => {
  const { testbed, folder } = await exposedTestbed();
  const { hosts } = testbed.pairs[0];
  const agent = await startSnmpd(hosts[0], folder);
  const ends = [];
  for (const host of hosts) ends.push(await prepareEndpoint(host, { dataInterface: "wan", transport: "tcp" }));
  using v2c = await open({ ...agent, ...V2C, ports: ["WAN"] });
  using v3 = await open({ ...agent, ...V3, ports: ["wan"] });
  using elsewhere = await open({ ...agent, ...V2C, ports: ["mgmt"], refreshSeconds: 0.3 });
  const [sinceV2c, sinceV3, sinceElsewhere] = [await v2c.mark(), await v3.mark(), await elsewhere.mark()];

  await sendTrain(ends, { packets: 1000, packetsPerSecond: 20_000 });

  // 16 bytes of payload, 8 of UDP, 20 of IP and 14 of Ethernet.
  const train = { ifHCOutUcastPkts: 1000, ifHCOutOctets: 58_000, ifHCInUcastPkts: 0, ifOutDiscards: 0, ifInErrors: 0 };
  expect(await sinceV2c(1000)).toMatchObject({ "127.0.0.1 WAN": train });
  expect(await sinceV3(1000)).toMatchObject({ "127.0.0.1 wan": train });
  await expect(sinceElsewhere(1000)).rejects.toThrow(/mgmt counted \d+ of the 1000 packets.*carries the link/);
});

test("a wrong port, a missing secret and a wrong one are each named, and no secret is", async () => {
  const { testbed, folder } = await exposedTestbed();
  const agent = { ...(await startSnmpd(testbed.pairs[0].hosts[0], folder)), ports: ["wan"] };
  const failure = (config) => open({ ...agent, ...config }).catch(({ message }) => message);
  expect(await failure({ ...V2C, ports: ["Te1/0/1"] })).toMatch(/has no port Te1\/0\/1. Its ports are: .*wan/);
  expect(await failure({ communityEnv: "UNSET_X7" })).toContain("UNSET_X7 is not set");
  vi.stubEnv("WRONG", "wrong-phrase-x7");
  const wrong = [
    await failure({ communityEnv: "WRONG", timeoutSeconds: 0.1 }),
    await failure({ ...V3, authPasswordEnv: "WRONG" }),
    await failure({ ...V3, username: "nobody" }),
  ];
  expect(wrong[0]).toMatch(/no SNMP answer.*the community in WRONG/);
  for (const message of wrong.slice(1)) expect(message).toMatch(/SNMP failed.*user name.*passwords/);
  expect(wrong.join()).not.toContain("-x7");
});

test("a 32-bit counter may wrap, but one that was cleared is an error", () => {
  const totals = (packets, discards) => [packets, 0n, 0n, 0n, discards];
  expect(counterGrowth("port", totals(2n ** 60n, 2n ** 32n - 2n), totals(2n ** 60n + 1n, 3n))).toMatchObject({
    ifHCInUcastPkts: 1,
    ifInDiscards: 5,
  });
  expect(() => counterGrowth("port", totals(9000n, 0n), totals(12n, 0n))).toThrow("was reset");
});

test("a campaign records the port's counters and marks the attempt with discards; no secret gets out", async () => {
  const exposed = await exposedTestbed();
  const { testbed, folder } = exposed;
  const [host] = testbed.pairs[0].hosts;
  // The kernel's counters are real. This one is the test's: it grows once, between the first two readings.
  const discards = `.1.3.6.1.2.1.2.2.1.19.${await runCommand(host, ["cat", "/sys/class/net/wan/ifindex"])}`;
  const script = `count=0; while read -r request; do
    if [ "$request" = PING ]; then echo PONG; continue; fi
    read -r oid; if [ "$request" = get ]; then echo "$oid"; echo counter; echo $count; count=7; else echo NONE; fi
  done`;
  writeFileSync(join(folder, "discards"), script);
  const agent = await startSnmpd(host, folder, [`pass_persist -p 1 ${discards} /bin/sh ${folder}/discards`]);
  const wan = site(exposed, { emulator: { driver: "none" }, switches: [{ ...agent, ...V3, ports: ["wan"] }] });

  const child = wan.run({}, { all: true });
  const commands = new Set();
  const watch = setInterval(() => descendantsOf(process.pid).forEach(({ command }) => commands.add(command)), 100);
  const { exitCode, all } = await child;
  clearInterval(watch);

  expect(exitCode, all).toBe(0);
  const [{ attempts, valid }] = cellResults(wan.readRun());
  expect(attempts[0].verdict.faults).toContainEqual({
    check: "switch",
    message: "127.0.0.1 wan counted 7 ifOutDiscards",
  });
  expect(valid.observation.reading.switchCounters["127.0.0.1 wan"].ifHCOutOctets).toBeGreaterThan(4 * 32_768);
  const files = readdirSync(join(folder, "run")).map((file) => readFileSync(join(folder, "run", file), "utf8"));
  expect([...commands].join()).toContain("mpirun");
  for (const secret of Object.values(SECRETS)) expect([all, ...files, ...commands].join()).not.toContain(secret);
});
