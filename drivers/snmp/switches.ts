import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "./agent.ts";
import type { SwitchConfig } from "./switch-config.ts";

// IF-MIB, RFC 2863.
const IF_TABLE = "1.3.6.1.2.1.2.2.1";
const IF_X_TABLE = "1.3.6.1.2.1.31.1.1.1";
const [IF_NAME, IF_DESCR] = [`${IF_X_TABLE}.1`, `${IF_TABLE}.2`];
const COUNTERS = [
  { name: "ifHCInUcastPkts", column: `${IF_X_TABLE}.7`, bits: 64 },
  { name: "ifHCOutUcastPkts", column: `${IF_X_TABLE}.11`, bits: 64 },
  { name: "ifHCInOctets", column: `${IF_X_TABLE}.6`, bits: 64 },
  { name: "ifHCOutOctets", column: `${IF_X_TABLE}.10`, bits: 64 },
  { name: "ifInDiscards", column: `${IF_TABLE}.13`, bits: 32 },
  { name: "ifOutDiscards", column: `${IF_TABLE}.19`, bits: 32 },
  { name: "ifInErrors", column: `${IF_TABLE}.14`, bits: 32 },
  { name: "ifOutErrors", column: `${IF_TABLE}.20`, bits: 32 },
];
const POLL_MS = 200;

type Totals = readonly (bigint | undefined)[];
type Growth = Record<string, number>;

interface Port {
  readonly label: string;
  readonly refreshSeconds: number;
  read(): Promise<Totals>;
}

/** Given how many packets have crossed the link, both ways together: how much each port's counters have grown. */
export type GrowthSince = (crossedPackets: number, signal?: AbortSignal) => Promise<Record<string, Growth>>;

/** The listed ports of a link's switches. */
export interface Switches extends Disposable {
  /** Reads the counters before a cell. */
  mark(): Promise<GrowthSince>;
}

async function findPorts(agent: Agent, { address, ports, refreshSeconds }: SwitchConfig): Promise<Port[]> {
  const names = await agent.getTexts(IF_NAME);
  const known = [...names, ...(await agent.getTexts(IF_DESCR))];
  return ports.map((port) => {
    const index = known.find(([, name]) => name.toLowerCase() === port.toLowerCase())?.[0];
    if (index === undefined) {
      const choices = [...names.values()].join(", ") || "none, so this SNMP view may lack IF-MIB";
      throw new Error(`${address} has no port ${port}. Its ports are: ${choices}.`);
    }
    const oids = COUNTERS.map(({ column }) => `${column}.${index}`);
    return { label: `${address} ${port}`, refreshSeconds, read: () => agent.getCounters(oids) };
  });
}

/** A 32-bit counter may wrap. One that seems to have gone over half way round was cleared. */
export function counterGrowth(label: string, before: Totals, after: Totals): Growth {
  const growth: Growth = {};
  for (const [at, { name, bits }] of COUNTERS.entries()) {
    const [from, to] = [before[at], after[at]];
    if (from === undefined || to === undefined) continue;
    growth[name] = Number(BigInt.asIntN(bits, to - from));
    if (growth[name] < 0) throw new Error(`${label}: ${name} was reset during the cell.`);
  }
  return growth;
}

/** Agents answer from a cache for some seconds, which would put a cell's discards down to a later one. */
async function caughtUp(port: Port, before: Totals, crossedPackets: number, signal?: AbortSignal): Promise<Growth> {
  const deadline = performance.now() + port.refreshSeconds * 1000;
  for (;;) {
    const growth = counterGrowth(port.label, before, await port.read());
    const counted = (growth["ifHCInUcastPkts"] ?? 0) + (growth["ifHCOutUcastPkts"] ?? 0);
    if (counted >= crossedPackets || port.refreshSeconds === 0) return growth;
    if (performance.now() > deadline) {
      throw new Error(
        `${port.label} counted ${counted} of the ${crossedPackets} packets that crossed the link. ` +
          `Check that this port carries the link, or raise refreshSeconds (${port.refreshSeconds}).`,
      );
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** Throws unless every switch answers and has its listed ports. */
export async function openSwitches(configs: readonly SwitchConfig[]): Promise<Switches> {
  const agents: Agent[] = [];
  const close = (): void => agents.forEach((agent) => agent[Symbol.dispose]());
  const ports: Port[] = [];
  try {
    for (const config of configs) {
      agents.push((await import("./agent.ts")).openAgent(config));
      ports.push(...(await findPorts(agents.at(-1)!, config)));
    }
  } catch (error) {
    close();
    throw error;
  }
  return {
    async mark() {
      const before = await Promise.all(ports.map((port) => port.read()));
      return async (crossedPackets, signal) => {
        const growths = await Promise.all(ports.map((port, at) => caughtUp(port, before[at]!, crossedPackets, signal)));
        return Object.fromEntries(ports.map(({ label }, at) => [label, growths[at]!]));
      };
    },
    [Symbol.dispose]: close,
  };
}
