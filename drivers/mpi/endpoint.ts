import { z } from "zod";
import type { Host } from "../host/host.ts";
import { buildProbe, NoCompiler, type BuiltProbe, type Starters, type Transport } from "./build-probe.ts";
import { hostFactsSchema, type HostFacts } from "./host-facts.ts";
import type { MpiConfig } from "./mpi-config.ts";
import { mpiFamily, mpiName } from "./mpi-name.ts";

/** One end of a link, ready to run jobs. */
export interface Endpoint {
  readonly host: Host;
  /** The built probe's path on that host. */
  readonly probe: string;
  readonly facts: HostFacts;
  /** The interfaces that MPI's control traffic may use. */
  readonly controlInterfaces: readonly string[];
  /** For a launcher that takes only one: the address of the first. */
  readonly controlAddress: string;
  readonly starters: Starters;
}
export type Ends = readonly [Endpoint, Endpoint];

export interface Network {
  readonly dataInterface: string;
  readonly controlInterface?: string | undefined;
  readonly transport?: Transport | undefined;
  /** The link's launcher, which chooses the MPI on a host that has two. */
  readonly launcher?: MpiConfig["launcher"] | undefined;
}

const probeFactsSchema = hostFactsSchema
  .omit({ name: true })
  .extend({ interfaces: z.array(z.object({ name: z.string(), address: z.string() })), sshAddress: z.string() });
export const parseProbeFacts = (line: string): z.infer<typeof probeFactsSchema> =>
  probeFactsSchema.parse(JSON.parse(line));

/** The endpoint that a probe's facts describe. Throws if it lacks an interface that `network` names. */
export function describeEndpoint(host: Host, built: BuiltProbe, network: Network): Endpoint {
  const { dataInterface, controlInterface } = network;
  const { interfaces, sshAddress, ...facts } = parseProbeFacts(built.facts);
  const names = [...new Set(interfaces.map(({ name }) => name))];
  const absent = [dataInterface, controlInterface].find((name) => name !== undefined && !names.includes(name));
  if (absent) {
    throw new Error(`${host.name}: no interface ${absent} is up with an IPv4 address. These are: ${names.join(", ")}.`);
  }
  const others = names.filter((name) => name !== dataInterface);
  const allowed = controlInterface ? [controlInterface] : others.length > 0 ? others : names;
  // The network that SSH came in by is the likeliest to reach the other host.
  const control = interfaces
    .filter(({ name }) => allowed.includes(name))
    .sort((a, b) => Number(b.address === sshAddress) - Number(a.address === sshAddress));
  return {
    host,
    probe: built.probe,
    facts: { name: host.name, ...facts, mpi: mpiName(facts.mpi) },
    controlInterfaces: [...new Set(control.map(({ name }) => name))],
    controlAddress: control[0]!.address,
    starters: built.starters,
  };
}

/** Builds the probe on a host, unless it is cached there, and notes what the host is. */
export async function prepareEndpoint(host: Host, network: Network, signal?: AbortSignal): Promise<Endpoint> {
  const { transport = "mpi", dataInterface, launcher } = network;
  const prepare = async (suffix: string): Promise<Endpoint> =>
    describeEndpoint(host, await buildProbe(host, { transport, dataInterface, suffix }, signal), network);
  const usual = await prepare("");
  if ((launcher !== "openmpi" && launcher !== "mpich") || mpiFamily(usual.facts.mpi) === launcher) return usual;
  return prepare(`.${launcher}`).catch((error: unknown) => {
    if (error instanceof NoCompiler) return usual;
    throw error;
  });
}
