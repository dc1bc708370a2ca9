import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LOSS_DISTRIBUTIONS } from "../../../drivers/emulator/condition.ts";
import { runCommand } from "../../../drivers/host/run-command.ts";
import { HOST_KEY, USER_KEY } from "../../../drivers/local-testbed/layout.ts";
import { startLocalTestbed } from "../../../drivers/local-testbed/local-testbed.ts";
import { prepareEndpoint } from "../../../drivers/mpi/endpoint.ts";
import { pingPath, sendTrain } from "../../../drivers/mpi/packet-train.ts";
import { expectGapsOfLaw, gapsBetween, lossOf } from "../../loss-laws.ts";

const ownNetwork = () =>
  execFileSync("sh", ["-c", "PATH=$PATH:/usr/sbin; ip -o link; ip route; ip netns"], { encoding: "utf8" });
const networkBefore = ownNetwork();
let testbed, ends, emulator;

beforeAll(async () => {
  testbed = await startLocalTestbed(2);
  ends = await Promise.all(testbed.pairs[0].hosts.map((host) => prepareEndpoint(host, { dataInterface: "wan" })));
  ({ emulator } = testbed.pairs[0]);
});
afterAll(() => testbed[Symbol.asyncDispose]());

const set = (delay, loss = null) => emulator.restore({ delay, loss });

test("each host has a name and a network of its own, and the machine's is untouched", async () => {
  expect(await runCommand(ends[1].host, ["hostname"])).toBe("local0b");
  expect(hostname()).not.toMatch(/^local0/);
  expect(ends[0].controlInterfaces).toEqual(["mgmt"]);
  expect(ownNetwork()).toBe(networkBefore);
});

test("a host whose key is not the expected one is refused", async () => {
  const otherKey = execFileSync("cat", [testbed.outsidePath(`${USER_KEY}.pub`)]);
  writeFileSync(testbed.outsidePath(`${HOST_KEY}.pub`), otherKey);
  await expect(runCommand(testbed.pairs[1].hosts[0], ["true"])).rejects.toThrow(/SSH failed.*(denied|verif)/i);
});

test("half of the delay goes on each direction", async () => {
  await set({ addedRttMs: 60 });
  const pings = await pingPath(ends, 5);
  // The hosts share one clock, so the outward time is the one-way delay.
  expect(Math.abs(Math.min(...pings.map((ping) => ping.outwardMs)) - 30.5)).toBeLessThan(0.5);
  expect(Math.abs(Math.min(...pings.map((ping) => ping.rttMs)) - 60.5)).toBeLessThan(0.5);
});

test("jitter spreads the delay around its mean", async () => {
  await set({ addedRttMs: 20, jitterMs: 4 });
  const delays = (await pingPath(ends, 60)).map((ping) => ping.outwardMs).sort((a, b) => a - b);
  expect(delays[0]).toBeGreaterThan(6);
  expect(delays[10]).toBeLessThan(9);
  expect(delays[50]).toBeGreaterThan(11);
});

test.each(LOSS_DISTRIBUTIONS)(
  "packets that cross the link are dropped at the rate and gaps of %s loss",
  async (distribution) => {
    await set({ addedRttMs: 0 }, lossOf(distribution, 5));
    const missing = await sendTrain(ends, { packets: 40_000, packetsPerSecond: 50_000 });
    expect(Math.abs(missing.length / 2000 - 1)).toBeLessThan(distribution === "bursty" ? 0.15 : 0.07);
    expectGapsOfLaw(gapsBetween(missing), distribution, 20);
  },
);

test("one-way loss leaves the other direction alone", async () => {
  await set({ addedRttMs: 0 }, lossOf("periodic", 10, { direction: "reverse" }));
  const train = { packets: 1000, packetsPerSecond: 20_000 };
  expect(await sendTrain(ends, train)).toHaveLength(0);
  expect(await sendTrain([ends[1], ends[0]], train)).toHaveLength(100);
});

test("a bottleneck passes no more than its rate", async () => {
  // Each packet is 58 bytes on the wire, so 2.32 Mb/s is 5,000 a second.
  await set({ addedRttMs: 0, rateMbps: 2.32 });
  const before = await emulator.counters();
  const began = performance.now();
  const missing = await sendTrain(ends, { packets: 20_000, packetsPerSecond: 20_000 });
  const arrived = 20_000 - missing.length;
  expect(arrived).toBeGreaterThan(4900);
  expect(arrived).toBeLessThan(5 * (performance.now() - began));
  expect((await emulator.counters()).queueDrops).toBeGreaterThan(before.queueDrops);
});
