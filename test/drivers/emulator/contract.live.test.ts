import { expect, test } from "vitest";
import { DIRECTIONS, LOSS_DISTRIBUTIONS } from "../../../drivers/emulator/condition.ts";
import { unsupported } from "../../../drivers/emulator/drivers.ts";
import { pingPath, sendTrain } from "../../../drivers/mpi/packet-train.ts";
import { prepareEnds } from "../../../harness/campaign/link/open-link.ts";
import { exposedTestbed } from "../../exposed-testbed.ts";
import { middleBox } from "../../middle-box.ts";
import { site } from "../../site.ts";
import { standInAnue } from "../../stand-ins/anue.ts";
import { standInNe2 } from "../../stand-ins/ne2.ts";
import { scriptedLine } from "../../stand-ins/scripted.ts";
import { lossOf } from "./conditions.ts";

/** Each gives a link's inventory entry, given an exposed testbed and its delay line. */
const DRIVERS = {
  "the delay line": async () => ({ config: { driver: "none" }, direct: true }),
  "ixia-ne2": (_exposed, line) => standInNe2(line),
  async "anue-tcl"(_exposed, line) {
    const { config } = await standInAnue(line);
    return { config: { ...config, host: "local0b", commands: { show: "show_profile" } } };
  },
  command: async (_exposed, line) => ({ config: await scriptedLine(line) }),
  netem: async (exposed) => ({
    config: { driver: "netem", host: "box", interfaces: ["vec1", "vec2"] },
    hosts: await middleBox(exposed),
  }),
};

const PACKETS = 2000;

/** The gaps' deviation when their mean is 10, from each law's closed form. */
const GAP_DEVIATION = {
  periodic: 0,
  uniform: Math.sqrt((19 ** 2 - 1) / 12),
  poisson: Math.sqrt(0.9) / 0.1,
  gaussian: 2.5,
  // A third of the gaps are 1 plus a geometric run of mean 27, and the rest are 1.
  bursty: Math.sqrt((2 * 27 ** 2 - 27) / 3 - 9 ** 2),
};

function gapDeviation(drops) {
  const gaps = drops.slice(1).map((drop, at) => drop - drops[at]);
  const mean = (drops.at(-1) - drops[0]) / gaps.length;
  return Math.sqrt(gaps.reduce((sum, gap) => sum + (gap - mean) ** 2, 0) / gaps.length);
}

async function measures(opened) {
  const ends = await prepareEnds(opened);
  const rtts = async (count) => (await pingPath(ends, count)).map(({ rttMs }) => rttMs);
  const train = (direction) =>
    sendTrain(direction === "forward" ? ends : ends.toReversed(), { packets: PACKETS, packetsPerSecond: 8000 });
  return {
    rtts,
    rttMs: async () => Math.min(...(await rtts(8))),
    drops: () => Promise.all(DIRECTIONS.map((direction) => train(direction))),
  };
}

test.for(Object.keys(DRIVERS))("%s keeps the emulator's contract, on real packets", async (name) => {
  const exposed = await exposedTestbed();
  const line = exposed.testbed.pairs[0].emulator;
  const { config, hosts = exposed.hosts, direct } = await DRIVERS[name](exposed, line);
  const opened = site({ ...exposed, hosts }, { emulator: config }).open();
  const emulator = direct ? line : await opened.openEmulator(opened.link.emulator);
  const supports = (condition) =>
    direct || !unsupported(opened.link.emulator, { rttMs: 0, loss: lossOf(10, "poisson"), ...condition });
  const { rtts, rttMs, drops } = await measures(opened);
  const [found, baseRttMs] = [await emulator.snapshot(), await rttMs()];
  expect((await emulator.describe()).device).toMatch(/\w/);

  await emulator.setDelay({ addedRttMs: 20 });
  expect((await rttMs()) - baseRttMs, "the delay is in force").toSatisfy((ms) => ms > 19.5 && ms < 22);
  const delayed = await emulator.snapshot();
  expect(delayed, "a snapshot shows a change").not.toEqual(found);
  await rttMs();
  expect(await emulator.snapshot(), "traffic changes no snapshot").toEqual(delayed);
  await emulator.setLoss(lossOf(0.1));
  await emulator.setLoss(undefined);
  expect((await rttMs()) - baseRttMs, "switching loss leaves the delay").toBeGreaterThan(19.5);
  await emulator.setDelay({ addedRttMs: 0 });

  for (const distribution of LOSS_DISTRIBUTIONS.filter((law) => supports({ loss: lossOf(10, law) }))) {
    await emulator.setLoss(lossOf(10, distribution));
    for (const dropped of await drops()) {
      const allowance = 3.5 * (GAP_DEVIATION[distribution] / 10) * Math.sqrt(PACKETS / 10) + 1;
      expect(Math.abs(dropped.length - PACKETS / 10), distribution).toBeLessThanOrEqual(allowance);
      const deviation = GAP_DEVIATION[distribution];
      expect(Math.abs(gapDeviation(dropped) - deviation), distribution).toBeLessThanOrEqual(0.3 * deviation);
    }
  }
  for (const direction of DIRECTIONS) {
    await emulator.setLoss(lossOf(10, "periodic", direction));
    const before = await emulator.counters();
    const counts = (await drops()).map(({ length }) => length);
    expect(counts, direction).toEqual(DIRECTIONS.map((each) => (each === direction ? PACKETS / 10 : 0)));
    const growths = Object.entries(await emulator.counters()).map(([counter, count]) => count - before[counter]);
    expect(
      growths.filter((growth) => !(growth >= 0)),
      "counters only grow",
    ).toEqual([]);
  }
  await emulator.setLoss(undefined);
  expect(await drops(), "loss is off").toEqual([[], []]);

  // Hardware takes neither, which `plan` refuses.
  const software = supports({ rateMbps: 1, jitterMs: 1 });
  expect(software).toBe(!["ixia-ne2", "anue-tcl"].includes(name));
  for (const delay of software ? [{ addedRttMs: 10, jitterMs: 4 }] : []) {
    await emulator.setDelay(delay);
    const added = (await rtts(30)).map((ms) => ms - baseRttMs).sort((a, b) => a - b);
    expect(added[0], "jitter takes some packets early").toSatisfy((ms) => ms > 1.5 && ms < 9);
    expect(added.at(-1), "and some late").toBeGreaterThan(12);
    // A ping's 58-byte frame takes 4.64 ms each way at this rate.
    await emulator.setDelay({ addedRttMs: 2, rateMbps: 0.1 });
    expect((await rttMs()) - baseRttMs, "the rate is in force").toSatisfy((ms) => ms > 10.5 && ms < 14);
    await emulator.setDelay({ addedRttMs: 2 });
    expect((await rttMs()) - baseRttMs, "and then is gone").toBeLessThan(4);
  }

  await emulator.setDelay({ addedRttMs: 30 });
  await emulator.setLoss(lossOf(10, "uniform"));
  await emulator.restore(found);
  expect(await emulator.snapshot(), "restored").toEqual(found);
  expect(await drops(), "restored").toEqual([[], []]);
  expect((await rttMs()) - baseRttMs, "restored").toBeLessThan(2);
});

test("none takes no condition, and opens nothing", async () => {
  const opened = site(await exposedTestbed(), { emulator: { driver: "none" } }).open();

  expect(unsupported(opened.link.emulator, { rttMs: 10, loss: lossOf(10, "poisson") })).toMatch(/no emulator/);
  expect(await opened.openEmulator(opened.link.emulator)).toBeUndefined();
});
