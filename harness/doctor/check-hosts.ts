import type { Host } from "../../drivers/host/host.ts";
import { runCommand } from "../../drivers/host/run-command.ts";
import {
  parseProbeFacts,
  prepareEndpoint,
  type Endpoint,
  type Ends,
  type Network,
} from "../../drivers/mpi/endpoint.ts";
import { forgetTcpMetrics } from "../../drivers/mpi/tcp-metrics.ts";
import type { Link } from "../inventory/inventory.ts";
import { fault, warning, type Checklist } from "./checklist.ts";

/** Logs in and builds the probe. Undefined if either fails. */
export async function checkHost(list: Checklist, host: Host, network: Network): Promise<Endpoint | undefined> {
  const { signal } = list;
  const user = await list.attempt(host.name, "ssh", () => runCommand(host, ["id", "-un"], { signal }));
  if (user === undefined) return undefined;
  list.note(host.name, "ssh", `logged in as ${user}`);
  const end = await list.attempt(host.name, "probe", () => prepareEndpoint(host, network, signal));
  if (end) list.note(host.name, "probe", `built with ${end.facts.mpi} on ${end.facts.kernel}`);
  return end;
}

async function checkRoutes(list: Checklist, link: Link, end: Endpoint, peer: Endpoint): Promise<void> {
  const { name, dataInterface, dataAddress, mtu } = end.facts;
  const [far, isEmulated] = [peer.facts.dataAddress, link.emulator.driver !== "none"];
  const route = parseProbeFacts(await runCommand(end.host, [end.probe, "facts", far], { signal: list.signal }));
  const way = route.dataInterface ? `leave by ${route.dataInterface}` : "have no route";
  list.note(name, "route", `${dataInterface} (${dataAddress}, MTU ${mtu}) leads to ${far}`, [
    route.dataInterface !== dataInterface &&
      fault(
        `Packets to ${far} ${way}, so they miss ${dataInterface}.`,
        `Correct dataInterface, or run: sudo ip route add ${far} dev ${dataInterface}`,
      ),
    isEmulated &&
      route.sshAddress === dataAddress &&
      fault(
        `SSH comes in on ${dataInterface}, the impaired interface.`,
        "Set `ssh` to this host's address on its management network.",
      ),
    isEmulated &&
      end.controlInterfaces.includes(dataInterface) &&
      warning(
        `MPI's control traffic shares ${dataInterface}, so it is impaired and counted with the payload.`,
        "Cable a second interface, and name it in controlInterface.",
      ),
  ]);
}

function checkOffloads(list: Checklist, { emulator }: Link, { facts }: Endpoint): void {
  const on = Object.keys(facts.offloads).filter((offload) => facts.offloads[offload]);
  const state = `${on.join(", ") || "none"} on`;
  const handled = emulator.driver === "netem" && !emulator.host;
  list.note(facts.name, "offloads", handled && on.length > 0 ? `${state}; netem switches them off for a run` : state, [
    on.length > 0 &&
      !handled &&
      emulator.driver !== "local" &&
      warning(
        `${facts.dataInterface} has ${state}, so the host may count several packets as one, and misjudge a cell's loss.`,
        `Run: sudo ethtool -K ${facts.dataInterface} ${on.map((offload) => `${offload} off`).join(" ")}`,
      ),
  ]);
}

/** What the two hosts' settings do to a measurement. */
export async function checkSettings(list: Checklist, link: Link, ends: Ends): Promise<void> {
  for (const [end, peer] of [ends, [ends[1], ends[0]]]) {
    await list.attempt(end.host.name, "route", () => checkRoutes(list, link, end, peer));
    checkOffloads(list, link, end);
  }
  const [first, second] = [ends[0].facts, ends[1].facts];
  const [ours, theirs] = ends.map(({ facts }) => facts.tcp["tcp_congestion_control"]);
  list.note(link.name, "hosts", `MTU ${first.mtu} and ${ours} congestion control at both ends`, [
    first.hostname === second.hostname &&
      fault(`Both hosts are named ${first.hostname}, so MPI takes them for one.`, "Give each a host name of its own."),
    first.mtu !== second.mtu &&
      warning(
        `The MTU is ${first.mtu} on ${first.name} and ${second.mtu} on ${second.name}.`,
        `Run on ${second.name}: sudo ip link set ${second.dataInterface} mtu ${first.mtu}`,
      ),
    ours !== theirs &&
      warning(
        `TCP's congestion control is ${ours} on ${first.name} and ${theirs} on ${second.name}.`,
        "Name one in the campaign's congestionControl.",
      ),
  ]);
  const metrics = await list.attempt(link.name, "tcp metrics", () => forgetTcpMetrics(ends, list.signal));
  if (metrics === undefined) return;
  list.note(link.name, "tcp metrics", metrics === "flushed" ? "flushed before each cell" : "not saved", [
    metrics === "kept" &&
      warning(
        "Each connection starts from the last cell's window and RTT, and this account may not flush them.",
        "Run on both hosts: sudo sysctl net.ipv4.tcp_no_metrics_save=1 && sudo ip tcp_metrics flush all",
      ),
  ]);
}
