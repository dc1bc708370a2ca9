import { expect, onTestFinished, test } from "vitest";
import { netemSchema } from "../../../../drivers/emulator/netem/config.ts";
import { openDevice } from "../../../../drivers/emulator/open-device.ts";
import { runCommand } from "../../../../drivers/host/run-command.ts";
import { cellResults } from "../../../../harness/store/read-run.ts";
import { repeatRows } from "../../../../harness/store/rows.ts";
import { exposedTestbed } from "../../../exposed-testbed.ts";
import { middleBox } from "../../../middle-box.ts";
import { scratchFolder } from "../../../run-cli.ts";
import { site } from "../../../site.ts";

const MIDDLE = { driver: "netem", host: "box", interfaces: ["vec1", "vec2"] };
const CAMPAIGN = {
  rttMs: [20, 60],
  lossPercent: [0, 2],
  lossDistribution: "periodic",
  // One packet out of step changes which are dropped, and it takes this many calls to even that out.
  repeats: 40,
  congestionControl: "reno",
};

async function measured(wan) {
  const { exitCode, stderr } = await wan.run(CAMPAIGN);
  expect(exitCode, stderr).toBe(0);
  const run = wan.readRun();
  const cells = cellResults(run).map(({ cell }) => {
    const rows = repeatRows(run).filter((row) => row.cell === cell.id);
    return { ...rows[0], seconds: rows.reduce((sum, row) => sum + row.seconds, 0) };
  });
  return { cells: cells.sort((a, b) => a.cell.localeCompare(b.cell)), link: run.manifest.links[0] };
}

test("a campaign on real netem agrees with the delay line's on the same cells", async () => {
  const exposed = await exposedTestbed();
  const local = site({ folder: scratchFolder(), hosts: {} }, { emulator: { driver: "local" }, between: undefined });
  const line = await measured(local);

  const netem = await measured(site({ ...exposed, hosts: await middleBox(exposed) }, { emulator: MIDDLE }));

  const shown = ["cell", "measured_rtt_ms", "measured_loss_percent", "seconds"];
  console.table(
    netem.cells.flatMap((cell, at) => [line.cells[at], cell]),
    shown,
  );
  expect(netem.link.lossChecks).toEqual(line.link.lossChecks);
  expect(netem.cells).toHaveLength(4);
  for (const [at, cell] of netem.cells.entries()) {
    const same = line.cells[at];
    expect(cell.cell).toBe(same.cell);
    expect(Math.abs(cell.measured_rtt_ms - same.measured_rtt_ms), cell.cell).toBeLessThan(2);
    expect(Math.abs(Math.log(cell.seconds / same.seconds)), cell.cell).toBeLessThan(0.35);
    expect(Math.abs(cell.measured_loss_percent - same.measured_loss_percent), cell.cell).toBeLessThan(0.5);
  }
});

test("on end hosts netem delays what comes in, and it refuses the path of its own SSH session", async () => {
  const exposed = await exposedTestbed();
  const opened = site({ ...exposed, hosts: await middleBox(exposed) }, { emulator: MIDDLE }).open();
  const box = opened.host("box");

  const ownPath = { ...opened.link.emulator, interfaces: ["vec1", "vec0"] };
  await expect(opened.openEmulator(ownPath)).rejects.toThrow(/box: netem won't impair the path through vec0/);

  const pair = `ip netns add far; ip link add name near up type veth peer name far netns far
    ip address add 10.79.0.1/24 dev near; ip -n far address add 10.79.0.2/24 dev far; ip -n far link set far up`;
  await runCommand(box, ["sh", "-ec", pair]);
  const far = { name: "far", spawn: (words) => box.spawn(["ip", "netns", "exec", "far", ...words]) };
  const ends = [
    { host: box, interface: "near" },
    { host: far, interface: "far" },
  ];
  const device = await openDevice(netemSchema.parse({ driver: "netem" }), { ends, transcript() {} });
  onTestFinished(() => device.close());

  await device.setDelay({ addedRttMs: 40 });

  const pings = await runCommand(box, "ping -n -q -c 5 -i 0.05 10.79.0.2".split(" "));
  expect(Number(/= ([\d.]+)\//.exec(pings)[1])).toSatisfy((leastMs) => leastMs >= 40 && leastMs < 45);
});
