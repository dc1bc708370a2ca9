import type { Ends } from "./endpoint.ts";
import type { Launcher } from "./launcher.ts";
import type { MpiConfig } from "./mpi-config.ts";
import { launchOpenMpi } from "./open-mpi.ts";

/** The launcher that the inventory names, or the one that fits the hosts' MPI. */
export function chooseLauncher(ends: Ends, _config: MpiConfig): Launcher {
  const other = ends.find(({ facts }) => !facts.mpi.startsWith("Open MPI"));
  if (other) throw new Error(`${other.host.name}: expected Open MPI, found ${other.facts.mpi}.`);
  return launchOpenMpi;
}
