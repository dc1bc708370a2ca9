import { deriveSeed, seededChance } from "../../chance/chance.ts";
import { type Draw, drawing } from "./draw.ts";
import { type Hop, randomTopology, type Topology } from "./topology.ts";

interface Span {
  readonly path: readonly Hop[];
  readonly startSeconds: number;
  readonly stopSeconds: number;
}

export interface TcpFlow extends Span {
  readonly ackPath: readonly Hop[];
  readonly variant: "Newreno" | "Reno" | "Sack1";
  readonly mssBytes: number;
  readonly packetsPerAck: 1 | 2;
  readonly minRtoSeconds: number;
  readonly timestamps: boolean;
}

export interface UdpFlow extends Span {
  readonly source: "CBR" | "Exponential" | "Pareto";
  readonly packetBytes: number;
  readonly bps: number;
  readonly onSeconds: number;
  readonly offSeconds: number;
}

export interface Scenario {
  readonly seed: number;
  /** The flows that are measured. */
  readonly sessions: readonly TcpFlow[];
  readonly otherTcp: readonly TcpFlow[];
  readonly udp: readonly UdpFlow[];
}

/** The paper's shortest session. */
export const LONG_SESSION_SECONDS = 400;

export const bottleneckBps = (path: readonly Hop[]): number => Math.min(...path.map((hop) => hop.bps));

/** ns-2 takes seeds from 1 to 2³¹ − 2. */
export const simulatorSeed = (seed: number, index: number): number => 1 + (deriveSeed(seed, "ns-2", index) >>> 2);

function randomTraffic(draw: Draw, topology: Topology): Omit<Scenario, "seed"> {
  const endSeconds = draw.happens(0.8) ? draw.uniform(430, 600) : draw.uniform(600, 1200);
  // With few hosts, even a large graph has shared bottlenecks.
  const hostCount = Math.round(draw.logUniform(4, topology.nodes));
  const span = (leastSeconds: number): Span => {
    const from = draw.index(hostCount);
    const to = (from + 1 + draw.index(hostCount - 1)) % hostCount;
    const seconds = draw.logUniform(leastSeconds, endSeconds);
    const startSeconds = draw.uniform(0, endSeconds - seconds);
    const path = topology.path(topology.nodes - 1 - from, topology.nodes - 1 - to);
    return { path, startSeconds, stopSeconds: startSeconds + seconds };
  };
  const minRtoSeconds = draw.happens(0.85) ? 0.2 : 1;
  const timestamps = draw.happens(0.25);
  const tcp = (flow: Span, variant: TcpFlow["variant"]): TcpFlow => ({
    ...flow,
    ackPath: topology.path(flow.path.at(-1)!.to, flow.path[0]!.from),
    variant,
    mssBytes: draw.happens(0.6) ? draw.oneOf([512, 536, 1000, 1448, 1460]) : Math.round(draw.uniform(200, 1500)),
    packetsPerAck: draw.oneOf([1, 2]),
    minRtoSeconds,
    timestamps,
  });
  const udpLoad = draw.logUniform(0.1, 1);
  const udp = (flow: Span): UdpFlow => ({
    ...flow,
    source: draw.oneOf(["CBR", "Exponential", "Pareto"]),
    packetBytes: Math.round(draw.uniform(200, 1500)),
    bps: Math.round(bottleneckBps(flow.path) * udpLoad * draw.uniform(0.1, 1)),
    onSeconds: draw.logUniform(0.1, 5),
    offSeconds: draw.logUniform(0.1, 5),
  });
  const sessions = Math.round(draw.logUniform(4, 50));
  const some = <T>(count: number, make: () => T): T[] => Array.from({ length: Math.ceil(count) }, make);
  return {
    sessions: some(sessions, () => tcp(span(LONG_SESSION_SECONDS), "Newreno")),
    otherTcp: some(sessions * draw.uniform(0, 0.5), () => tcp(span(5), draw.oneOf(["Newreno", "Reno", "Sack1"]))),
    udp: some(sessions * draw.uniform(0, 0.6), () => udp(span(20))),
  };
}

/** Roughly how many times ns-2 will put a packet on a link, which is what its running time follows. */
function expectedPacketHops({ sessions, otherTcp, udp }: Omit<Scenario, "seed">): number {
  const sharing = new Map<Hop, number>();
  for (const hop of sessions.flatMap((flow) => flow.path)) sharing.set(hop, (sharing.get(hop) ?? 0) + 1);
  const tcpPerSecond = ({ path, mssBytes, packetsPerAck }: TcpFlow): number => {
    const fairShare = Math.min(...path.map((hop) => hop.bps / (sharing.get(hop) ?? 1))) / (8 * mssBytes);
    const rttSeconds = path.reduce((sum, hop) => sum + 2 * hop.delaySeconds, 0);
    const lossFraction = path.reduce((sum, hop) => sum + hop.lossFraction, 1e-4);
    return Math.min(fairShare, 1 / (rttSeconds * Math.sqrt(lossFraction))) * (1 + 1 / packetsPerAck);
  };
  const hops = (flow: Span, perSecond: number): number =>
    perSecond * flow.path.length * (flow.stopSeconds - flow.startSeconds);
  return [
    ...[...sessions, ...otherTcp].map((flow) => hops(flow, tcpPerSecond(flow))),
    ...udp.map((flow) => hops(flow, flow.bps / (8 * flow.packetBytes))),
  ].reduce((sum, count) => sum + count);
}

const FREE_PACKET_HOPS_A_SESSION = 36_000;
const MOST_PACKET_HOPS = 50e6;

/**
 * Scenario number `index` of a seed's endless series. A scenario that costs k times the allowance is kept with
 * chance 1/k, so that fast networks are in the database without taking all of the time.
 */
export function randomScenario(seed: number, index: number): Scenario {
  const draw = drawing(seededChance(seed, "ns-2", index));
  for (;;) {
    const traffic = randomTraffic(draw, randomTopology(draw));
    const cost = expectedPacketHops(traffic);
    if (cost < MOST_PACKET_HOPS && draw.happens((FREE_PACKET_HOPS_A_SESSION * traffic.sessions.length) / cost)) {
      return { ...traffic, seed: simulatorSeed(seed, index) };
    }
  }
}
