import type { Draw } from "./draw.ts";

/** One direction of a link. */
export interface Hop {
  readonly from: number;
  readonly to: number;
  readonly bps: number;
  readonly delaySeconds: number;
  readonly queue: "DropTail" | "RED";
  readonly queuePackets: number;
  readonly lossFraction: number;
}

export interface Topology {
  readonly nodes: number;
  /** A path of fewest hops. All paths to one node follow one tree, as routing by destination needs. */
  path(from: number, to: number): Hop[];
}

const SLOWEST_BPS = 56e3;
const FASTEST_BPS = 100e6;

/** Each topology has its own scales, so that the database holds slow and fast, near and far networks. */
function linkLaw(draw: Draw): () => Omit<Hop, "from" | "to"> {
  const leastBps = draw.happens(0.3) ? SLOWEST_BPS : draw.logUniform(SLOWEST_BPS, 10e6);
  const mostBps = draw.logUniform(4 * leastBps, FASTEST_BPS);
  const mostDelay = draw.happens(0.25) ? 0.5 : draw.logUniform(0.003, 0.5);
  const delay = draw.happens(0.35) ? draw.uniform : draw.logUniform;
  const mostPackets = draw.logUniform(10, 300);
  const redShare = draw.happens(0.25) ? draw.uniform(0, 1) : 0;
  const mostLoss = draw.happens(0.2) ? draw.logUniform(1e-3, 0.1) : 0;
  return () => ({
    bps: Math.round(draw.logUniform(leastBps, mostBps)),
    delaySeconds: delay(1e-4, mostDelay),
    queue: draw.happens(redShare) ? "RED" : "DropTail",
    queuePackets: Math.round(draw.logUniform(Math.max(3, mostPackets / 20), mostPackets)),
    lossFraction: mostLoss > 0 && draw.happens(0.5) ? draw.logUniform(mostLoss / 30, mostLoss) : 0,
  });
}

/** A random tree, which keeps the graph connected, and up to as many links again. */
export function randomTopology(draw: Draw): Topology {
  const nodes = Math.round(draw.logUniform(10, draw.happens(0.25) ? 600 : 80));
  const drawLink = linkLaw(draw);
  const arriving = Array.from({ length: nodes }, (): Hop[] => []);
  const join = (one: number, other: number): void => {
    if (one === other || arriving[one]!.some((hop) => hop.from === other)) return;
    const link = drawLink();
    arriving[one]!.push({ ...link, from: other, to: one });
    arriving[other]!.push({ ...link, from: one, to: other });
  };
  for (let node = 1; node < nodes; node++) join(node, draw.index(node));
  for (let extra = nodes * draw.uniform(0, 1) ** 2; extra >= 1; extra--) join(draw.index(nodes), draw.index(nodes));

  return {
    nodes,
    path(from, to) {
      // Breadth first from the destination; a Map visits the entries that are added on the way.
      const onward = new Map<number, Hop | undefined>([[to, undefined]]);
      for (const node of onward.keys()) {
        for (const hop of arriving[node]!) if (!onward.has(hop.from)) onward.set(hop.from, hop);
      }
      const path: Hop[] = [];
      for (let hop = onward.get(from); hop; hop = onward.get(hop.to)) path.push(hop);
      return path;
    },
  };
}
