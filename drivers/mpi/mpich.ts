import { posix } from "node:path";
import type { Endpoint } from "./endpoint.ts";
import { launchThroughAgent, QUICK_START, withEnvironment, type Environment } from "./launcher-shell.ts";
import type { Launcher } from "./launcher.ts";

/** What a rank needs, whichever launcher starts it. A build has one of these devices and ignores the others' variables. */
export const mpichEnvironment = ({ facts }: Endpoint): Environment => ({
  UCX_TLS: "tcp",
  UCX_NET_DEVICES: facts.dataInterface,
  FI_PROVIDER: "tcp",
  FI_TCP_IFACE: facts.dataInterface,
  I_MPI_FABRICS: "ofi",
  I_MPI_OFI_PROVIDER: "tcp",
  MPIR_CVAR_CH3_INTERFACE_HOSTNAME: facts.dataAddress,
});

/** Hydra, the launcher of MPICH and of Intel MPI. The hosts meet by address, so that neither need look the other up. */
export const launchHydra: Launcher = (launch) => {
  const { ends, pairs, commands } = launch;
  const [first, second] = ends;
  const agent = posix.join(posix.dirname(first.probe), "mpiwan-agent");
  // Each must be able to tell that the first host is its own.
  const [ownName, ...dialect] = first.facts.mpi.startsWith("Intel")
    ? ["localhost", "-bootstrap", "rsh", "-bootstrap-exec", agent, "-iface", first.controlInterfaces[0]!]
    : [first.controlAddress, "-launcher", "rsh", "-launcher-exec", agent, "-localhost", first.controlAddress];
  const ranksOn = (end: 0 | 1): string[] => [
    ...`-n ${pairs} -wdir /`.split(" "),
    ...withEnvironment(mpichEnvironment(ends[end]), commands[end]),
  ];
  const hosts = `${ownName}:${pairs},${second.controlAddress}:${pairs}`;
  // With -genvnone, each rank keeps the environment that its own host's setup line made.
  const flags = [...dialect, "-rmk", "user", "-hosts", hosts, "-genvnone"];
  return launchThroughAgent(launch, QUICK_START, [first.starters.mpirun, ...flags, ...ranksOn(0), ":", ...ranksOn(1)]);
};
