import type { Endpoint, Ends } from "./endpoint.ts";
import type { Launcher } from "./launcher.ts";
import type { MpiConfig } from "./mpi-config.ts";
import { mpiFamily } from "./mpi-name.ts";
import { launchHydra } from "./mpich.ts";
import { launchOpenMpi } from "./open-mpi.ts";
import { slurmLauncher } from "./slurm.ts";

export type LauncherName = Exclude<MpiConfig["launcher"], "auto">;

const LOAD_IT = "Load the right one in the host's `setup` line.";

/** Releases of one series work together. */
const series = ({ facts }: Endpoint): string => facts.mpi.split(".").slice(0, 2).join(".");

function wantsSlurm([{ starters: first }, { starters: second }]: Ends, config: MpiConfig): boolean {
  if (config.launcher !== "auto") return config.launcher === "slurm";
  const inOneJob = first.slurmJob !== undefined && first.slurmJob === second.slurmJob;
  return Boolean(config.nodes ?? config.srunOptions) || (first.hasSrun && (inOneJob || !first.mpirunOf));
}

/** The launcher that the inventory names, or the one that fits the hosts. Throws if it could not start their MPI. */
export function launcherName(ends: Ends, config: MpiConfig): LauncherName {
  const [{ host, facts, starters }, second] = ends;
  if (series(ends[0]) !== series(second)) {
    throw new Error(`${host.name} has ${facts.mpi}, but ${second.host.name} has ${second.facts.mpi}. ${LOAD_IT}`);
  }
  const family = mpiFamily(facts.mpi);
  if (!family) throw new Error(`${host.name}: expected Open MPI, MPICH or Intel MPI, found ${facts.mpi}. ${LOAD_IT}`);
  if (wantsSlurm(ends, config)) {
    if (starters.hasSrun) return "slurm";
    throw new Error(`${host.name}: srun is not on the PATH of a non-interactive shell. Add it in the \`setup\` line.`);
  }
  if (config.launcher !== "auto" && config.launcher !== family) {
    throw new Error(`${host.name}: the launcher ${config.launcher} can't start ${facts.mpi}. ${LOAD_IT}`);
  }
  for (const end of ends) {
    const { mpirunOf = "no MPI, or is missing" } = end.starters;
    if (mpiFamily(mpirunOf) === family) continue;
    throw new Error(`${end.host.name}: mpicc belongs to ${end.facts.mpi}, but mpirun to ${mpirunOf}. ${LOAD_IT}`);
  }
  return family;
}

export function chooseLauncher(ends: Ends, config: MpiConfig): Launcher {
  return { openmpi: launchOpenMpi, mpich: launchHydra, slurm: slurmLauncher(config) }[launcherName(ends, config)];
}
