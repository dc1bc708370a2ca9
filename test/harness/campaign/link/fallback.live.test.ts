import { expect, test } from "vitest";
import { lossOf } from "../../../drivers/emulator/conditions.ts";
import { exposedTestbed } from "../../../exposed-testbed.ts";
import { site } from "../../../site.ts";
import { standInNe2 } from "../../../stand-ins/ne2.ts";

// No delay, since this kernel may lack netem: the fallback's drop rules on the two hosts do all the work.
const CAMPAIGN = { rttMs: 0, lossPercent: 10, lossDistribution: "periodic", messageBytes: 1024, replicates: 4 };

async function withFallback() {
  const exposed = await exposedTestbed();
  const line = exposed.testbed.pairs[0].emulator;
  const ne2 = await standInNe2(line);
  const link = { emulator: { ...ne2.config, timeoutSeconds: 0.5 }, fallback: { driver: "netem" } };
  return { exposed, line, ne2, link, wan: site(exposed, link) };
}

/** Leaves the run unfinished, with its link on record. */
async function interrupted(wan) {
  const running = wan.run(CAMPAIGN);
  await expect.poll(() => wan.readRun().manifest.links.length, { timeout: 60_000, interval: 20 }).toBe(1);
  running.kill("SIGINT");
  return running;
}

test("a run falls back, says so, records it, and stays on the fallback when the hardware returns", async () => {
  const { ne2, wan } = await withFallback();
  ne2.misbehave = () => "silence";
  expect((await interrupted(wan)).stderr).toMatch(
    /did not answer .* Link wan uses its fallback, netem, in place of ixia-ne2/,
  );
  ne2.misbehave = () => undefined;
  ne2.requests.length = 0;

  const { exitCode, stderr } = await wan.run(CAMPAIGN);

  expect(exitCode, stderr).toBe(0);
  const { links } = wan.readRun().manifest;
  expect(links.map(({ emulator }) => emulator)).toMatchObject(
    [1, 2].map(() => ({ driver: "netem", fallbackFor: "ixia-ne2" })),
  );
  expect(links[1].lossChecks.map(({ droppedPackets, sentPackets }) => droppedPackets / sentPackets)).toEqual([
    0.1, 0.1,
  ]);
  expect(ne2.requests).toEqual([]);
});

test("the fallback is refused while the unreachable box still delays or drops", async () => {
  const { line, ne2, wan } = await withFallback();
  ne2.unplug();

  await line.setDelay({ addedRttMs: 5 });
  expect((await wan.run(CAMPAIGN)).stderr).toMatch(/path is not clean: its RTT is \d.\d+ ms/);

  await line.restore({ delay: { addedRttMs: 0 }, loss: lossOf(0.1, "poisson", "reverse") });
  expect((await wan.run(CAMPAIGN)).stderr).toMatch(
    /path is not clean: it lost \d+ of \d+ packets from local0b to local0a/,
  );
  expect(wan.readRun().attempts).toEqual([]);
});

test("a run that began on the hardware goes on with nothing else", async () => {
  const { exposed, ne2, link, wan } = await withFallback();
  await interrupted(wan);
  const resume = (changed) => site(exposed, { ...link, ...changed }).run(CAMPAIGN);

  const otherDriver = await resume({ emulator: link.fallback, fallback: undefined });
  expect([otherDriver.exitCode, otherDriver.stderr]).toEqual([2, expect.stringMatching(/with ixia-ne2, but .* netem/)]);
  const otherPorts = await resume({ emulator: { ...link.emulator, ports: [2, 1] } });
  expect(otherPorts.stderr).toMatch(/ports 1 and 2, but the inventory now has .* ports 2 and 1/);
  ne2.unplug();
  expect((await resume()).stderr).toMatch(/began on ixia-ne2, so it can't go on with the fallback/);
});

test("an emulator that ignores being switched off is caught before any cell", async () => {
  const { ne2, wan } = await withFallback();
  ne2.ignores = ["no loss"];

  expect((await wan.run(CAMPAIGN)).stderr).toMatch(/failed its loss check: with loss switched off/);
});
