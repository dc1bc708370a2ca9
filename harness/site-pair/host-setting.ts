import type { Setting } from "../../estimators/link/link-model.ts";
import type { Attempt } from "../records/attempt.ts";
import type { Manifest } from "../records/manifest.ts";

/** `Open MPI 4.1.4` without its version. */
const mpiStack = (mpi: string): string => mpi.replace(/\s+v?\d\S*$/, "");

/** What the hosts of an attempt's link were. */
export function hostSetting({ links }: Pick<Manifest, "links">, { link, observation }: Attempt): Setting {
  const hosts = links.findLast((record) => record.link === link)?.hosts ?? [];
  const overMpi = observation.kind === "site-pair" && observation.transport === "mpi";
  return {
    mpi: overMpi && hosts[0] ? mpiStack(hosts[0].mpi) : undefined,
    mtu: hosts.length > 0 ? Math.min(...hosts.map(({ mtu }) => mtu)) : undefined,
  };
}
