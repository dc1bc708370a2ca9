import { fileURLToPath } from "node:url";
import type { Scenario, TcpFlow } from "./scenario.ts";
import { type SenderReport, type SimulatedSession, summariseSession } from "./session.ts";

const SCRIPT = fileURLToPath(import.meta.resolve("#package/drivers/ns2/scenario.tcl"));

export class SimulatorMissing extends Error {
  override readonly message = "ns-2 is not on the PATH as `ns`. On Debian: apt install ns2.";
}

const call = (...words: readonly (string | number)[]): string => words.join(" ");

const endsOf = (flow: Pick<TcpFlow, "path" | "startSeconds" | "stopSeconds">): number[] => [
  flow.path[0]!.from,
  flow.path.at(-1)!.to,
  flow.startSeconds,
  flow.stopSeconds,
];

const tcp = (flow: TcpFlow): string =>
  call("tcp", ...endsOf(flow), flow.variant, flow.mssBytes, flow.packetsPerAck, flow.minRtoSeconds, +flow.timestamps);

/** Calls of scenario.tcl's procedures. Links that no flow crosses are left out. */
function asTcl({ seed, sessions, otherTcp, udp }: Scenario): string {
  const paths = [
    ...[...sessions, ...otherTcp].flatMap((flow) => [flow.path, flow.ackPath]),
    ...udp.map((flow) => flow.path),
  ];
  const links = paths
    .flat()
    .map((hop) =>
      call("link", hop.from, hop.to, hop.bps, hop.delaySeconds, hop.queue, hop.queuePackets, hop.lossFraction),
    );
  const routes = paths.flatMap((path) => path.map((hop) => call("route", hop.from, path.at(-1)!.to, hop.to)));
  return [
    ...new Set([...links, ...routes]),
    ...sessions.map((flow, index) => call("watch", index, flow.startSeconds, flow.stopSeconds, `[${tcp(flow)}]`)),
    ...otherTcp.map(tcp),
    ...udp.map((flow) =>
      call("udp", ...endsOf(flow), flow.source, flow.packetBytes, flow.bps, flow.onSeconds, flow.offSeconds),
    ),
    call("simulate", seed, Math.max(...sessions.map((flow) => flow.stopSeconds)) + 0.001),
  ].join("\n");
}

/** Runs ns-2 on a scenario, and returns the sessions that pass the paper's filter. */
export async function simulateScenario(scenario: Scenario, signal?: AbortSignal): Promise<SimulatedSession[]> {
  const { execa } = await import("execa");
  const result = await execa("ns", [SCRIPT], { input: asTcl(scenario), cancelSignal: signal, reject: false });
  signal?.throwIfAborted();
  if (result.code === "ENOENT") throw new SimulatorMissing();
  const reports = result.stdout.split("\n").filter((line) => line.startsWith("{"));
  if (result.failed || reports.length !== scenario.sessions.length) {
    throw new Error(`ns-2 failed: ${result.stderr || result.shortMessage || "it ended before the sessions did."}`);
  }
  return reports.flatMap((line) => {
    const report = JSON.parse(line) as SenderReport;
    return summariseSession(scenario.sessions[report.flow]!, report) ?? [];
  });
}
