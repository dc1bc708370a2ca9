import type { Host } from "../host/host.ts";
import { runCommand } from "../host/run-command.ts";
import { buildProbe, type BuiltProbe, type Transport } from "./build-probe.ts";
import { describeEndpoint, parseProbeFacts, type Endpoint, type Ends } from "./endpoint.ts";
import { probeCommand } from "./launcher-shell.ts";

export interface PairOptions {
  readonly transport: Transport;
  /** Each host's interface, where the user has named it. */
  readonly interfaces?: readonly [string | undefined, string | undefined] | undefined;
  readonly signal?: AbortSignal | undefined;
}

interface Side extends BuiltProbe {
  readonly host: Host;
  readonly named: string | undefined;
}

/** Control traffic shares the data interface, as nothing shows that the hosts' other networks are joined. */
const onOneInterface = (side: Side, name: string): Endpoint =>
  describeEndpoint(side.host, side, { dataInterface: name, controlInterface: name });

/** The address that a host is known by: where its SSH session came in, or else its only one. */
function knownAddress(side: Side): string | undefined {
  if (side.named) return onOneInterface(side, side.named).facts.dataAddress;
  const { interfaces, sshAddress } = parseProbeFacts(side.facts);
  const addresses = interfaces.map(({ address }) => address);
  return addresses.length === 1 ? addresses[0] : addresses.find((address) => sshAddress.split(":").includes(address));
}

/** The endpoint on the interface by which a host's routes lead to an address. Sends no packet. */
async function facing(side: Side, address: string, signal: AbortSignal | undefined): Promise<Endpoint> {
  if (side.named) return onOneInterface(side, side.named);
  const facts = await runCommand(side.host, probeCommand(side, "facts", address), { signal, what: "the probe" });
  const { dataInterface } = parseProbeFacts(facts);
  if (!dataInterface) throw new Error(`${side.host.name} has no route to ${address}. Name one with --interface.`);
  return onOneInterface({ ...side, facts }, dataInterface);
}

/** Prepares two hosts that no inventory describes, and finds the interface by which each reaches the other. */
export async function preparePair(hosts: readonly [Host, Host], options: PairOptions): Promise<Ends> {
  const { transport, interfaces, signal } = options;
  const prepare = async (end: 0 | 1): Promise<Side> => {
    const [host, named] = [hosts[end], interfaces?.[end]];
    return { host, named, ...(await buildProbe(host, { transport, dataInterface: named ?? "" }, signal)) };
  };
  const sides = await Promise.all([prepare(0), prepare(1)]);
  const known = [sides[1], sides[0]].sort((a, b) => Number(!a.named) - Number(!b.named)).find(knownAddress);
  if (!known) {
    const choices = sides.map(({ host, facts }) => {
      const listed = parseProbeFacts(facts).interfaces.map(({ name, address }) => `${name} (${address})`);
      return `${host.name} has ${listed.join(", ") || "none with an IPv4 address"}`;
    });
    throw new Error(`Can't tell which network joins the hosts: ${choices.join("; ")}. Name one with --interface.`);
  }
  const near = await facing(sides[known === sides[0] ? 1 : 0], knownAddress(known)!, signal);
  const far = await facing(known, near.facts.dataAddress, signal);
  if (near.facts.dataAddress === far.facts.dataAddress) {
    const names = `${hosts[0].name} and ${hosts[1].name}`;
    throw new Error(`${names} both have the address ${far.facts.dataAddress}. Expected two different hosts.`);
  }
  return known === sides[0] ? [far, near] : [near, far];
}
