import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../drivers/host/host.ts";
import { runCommand } from "../drivers/host/run-command.ts";
import { DATA_INTERFACE } from "../drivers/local-testbed/layout.ts";
import { startLocalTestbed } from "../drivers/local-testbed/local-testbed.ts";
import { TAP_QUEUE_PACKETS } from "../drivers/local-testbed/network.ts";
import { prepareEndpoint, type Ends } from "../drivers/mpi/endpoint.ts";
import { pingPath } from "../drivers/mpi/packet-train.ts";
import { median, quantileOfSorted } from "../estimators/linalg/statistics.ts";

const ONE_WAY_MS = 2;
const PINGS = 1500;
const TRANSFER_SECONDS = 3;
const ROUNDS = 3;

const SINK = `const buffer = Buffer.alloc(1 << 20); let bytes = 0;
  require("net").createServer({ pauseOnConnect: true }, (client) => {
    new (require("net").Socket)({ handle: client._handle, onread: { buffer, callback: (count) => void (bytes += count) } }).on("error", () => {});
    setTimeout(() => (console.log(bytes), process.exit()), ${TRANSFER_SECONDS * 1000});
  }).listen(0, function () { console.log(this.address().port); });`;
const SOURCE = `const block = Buffer.alloc(1 << 20), socket = require("net").connect(+process.argv[1], process.argv[2]);
  const send = (error) => error || socket.write(block, send); socket.on("error", () => {}); send();`;

async function gigabitsPerSecond([from, to]: Ends): Promise<number> {
  await using sink = await to.host.spawn([process.execPath, "-e", SINK]);
  const port = (await sink.readLine())!;
  await using _source = await from.host.spawn([process.execPath, "-e", SOURCE, port, to.facts.dataAddress]);
  return (8 * Number(await sink.readLine())) / TRANSFER_SECONDS / 1e9;
}

async function measure([first, second]: readonly [Host, Host], dataInterface: string) {
  const ends: Ends = [
    await prepareEndpoint(first, { dataInterface }),
    await prepareEndpoint(second, { dataInterface }),
  ];
  // The two hosts share a clock, so this is the one-way delay, with the receiver's own waking up.
  const lateMs = (await pingPath(ends, PINGS)).map(({ outwardMs }) => outwardMs - ONE_WAY_MS);
  const speeds: number[] = [];
  for (let round = 0; round < ROUNDS; round++) speeds.push(await gigabitsPerSecond(ends));
  return {
    gbps: median(speeds),
    medianLateMs: median(lateMs),
    p99LateMs: quantileOfSorted(Float64Array.from(lateMs).sort(), 0.99),
  };
}

export async function run(): Promise<void> {
  await using testbed = await startLocalTestbed(1);
  const { hosts, emulator } = testbed.pairs[0]!;
  await emulator.setDelay({ addedRttMs: 2 * ONE_WAY_MS });
  const ours = await measure(hosts, DATA_INTERFACE);

  // A second link between the same two hosts.
  const script = `cd "$TMPDIR"; vde_switch --daemon --hub --tap vde0 --sock "$PWD/hub"; wirefilter -v "$PWD/hub:tap://vde1" -d ${ONE_WAY_MS}`;
  await using _wirefilter = await hosts[0].spawn(["sh", "-ec", script]);
  await sleep(500);
  await runCommand(hosts[0], ["ip", "link", "set", "vde1", "netns", hosts[1].name, "name", "vde0"]);
  for (const [end, host] of hosts.entries()) {
    await runCommand(host, ["ip", "address", "add", `10.77.2.${end + 1}/24`, "dev", "vde0"]);
    await runCommand(host, ["ip", "link", "set", "vde0", "txqueuelen", String(TAP_QUEUE_PACKETS), "up"]);
  }
  const theirs = await measure(hosts, "vde0");

  const rounded = (row: object): object =>
    Object.fromEntries(Object.entries(row).map(([key, value]) => [key, Number(Number(value).toFixed(3))]));
  console.table({ "delay line": rounded(ours), wirefilter: rounded(theirs) });
  const ratio = ours.gbps / theirs.gbps;
  console.log(`TCP throughput: ${ratio.toFixed(1)}x wirefilter's; target 3x ${ratio >= 3 ? "met" : "missed"}`);
  console.log(`p99 lateness: target 0.5 ms ${ours.p99LateMs < 0.5 ? "met" : "missed"}`);
}
