import { z } from "zod";
import type { Host } from "../host/host.ts";
import { buildProbe, type BuiltProbe, type Transport } from "./build-probe.ts";
import { hostFactsSchema, type HostFacts } from "./host-facts.ts";

/** One end of a link, ready to run jobs. */
export interface Endpoint {
  readonly host: Host;
  /** The built probe's path on that host. */
  readonly probe: string;
  readonly facts: HostFacts;
  /** The interfaces that MPI's control traffic may use. */
  readonly controlInterfaces: readonly string[];
}
export type Ends = readonly [Endpoint, Endpoint];

export interface Network {
  readonly dataInterface: string;
  readonly controlInterface?: string | undefined;
  readonly transport?: Transport | undefined;
}

const probeFactsSchema = hostFactsSchema
  .pick({ hostname: true, kernel: true, dataInterface: true, dataAddress: true, mtu: true, offloads: true, tcp: true })
  .extend({ interfaces: z.array(z.object({ name: z.string(), address: z.string() })), sshAddress: z.string() });
export const parseProbeFacts = (line: string): z.infer<typeof probeFactsSchema> =>
  probeFactsSchema.parse(JSON.parse(line));

/** The endpoint that a probe's facts describe. Throws if it lacks an interface that `network` names. */
export function describeEndpoint(host: Host, built: BuiltProbe, network: Network): Endpoint {
  const { dataInterface, controlInterface } = network;
  const { interfaces, sshAddress: _sshAddress, ...facts } = parseProbeFacts(built.facts);
  const names = [...new Set(interfaces.map(({ name }) => name))];
  const absent = [dataInterface, controlInterface].find((name) => name !== undefined && !names.includes(name));
  if (absent) {
    throw new Error(`${host.name}: no interface ${absent} is up with an IPv4 address. These are: ${names.join(", ")}.`);
  }
  const others = names.filter((name) => name !== dataInterface);
  return {
    host,
    probe: built.probe,
    facts: { name: host.name, mpi: built.mpi, ...facts },
    controlInterfaces: controlInterface ? [controlInterface] : others.length > 0 ? others : names,
  };
}

/** Builds the probe on a host, unless it is cached there, and notes what the host is. */
export async function prepareEndpoint(host: Host, network: Network, signal?: AbortSignal): Promise<Endpoint> {
  const built = await buildProbe(host, network.transport ?? "mpi", network.dataInterface, signal);
  return describeEndpoint(host, built, network);
}
