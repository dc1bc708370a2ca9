import { quote } from "../host/quote.ts";
import { QUICK_START, withEnvironment } from "./launcher-shell.ts";
import type { Launcher } from "./launcher.ts";
import type { MpiConfig } from "./mpi-config.ts";
import { mpiFamily } from "./mpi-name.ts";
import { mpichEnvironment } from "./mpich.ts";
import { openMpiEnvironment } from "./open-mpi.ts";

/** Less than a job is given to start, so that the error is Slurm's own. */
const QUEUE_SECONDS = 45;

/** srun on the first host: a job for each cell, or a step where the shell is in a job already. */
export const slurmLauncher =
  ({ nodes, srunOptions = [] }: MpiConfig): Launcher =>
  async ({ ends, pairs, commands, spawn }) => {
    const isOpenMpi = mpiFamily(ends[0].facts.mpi) === "openmpi";
    const environment = isOpenMpi ? openMpiEnvironment : mpichEnvironment;
    const rank = (end: 0 | 1): string =>
      quote(...withEnvironment({ ...QUICK_START, ...environment(ends[end]) }, commands[end]));
    const names = nodes ?? ends.map(({ facts }) => facts.hostname.split(".")[0]!);
    await spawn(ends[0].host, [
      "srun",
      `--mpi=${isOpenMpi ? "pmix" : "pmi2"}`,
      // Any other distribution numbers the ranks in Slurm's order of nodes.
      "--distribution=arbitrary",
      `--nodelist=${names.flatMap((name) => Array<string>(pairs).fill(name)).join(",")}`,
      `--ntasks=${2 * pairs}`,
      `--immediate=${QUEUE_SECONDS}`,
      ..."--job-name=mpiwan --overcommit --cpu-bind=none --kill-on-bad-exit --chdir=/ --input=none --export=ALL".split(
        " ",
      ),
      ...srunOptions,
      "/bin/sh",
      "-c",
      `if [ "$SLURM_PROCID" -lt ${pairs} ]; then exec ${rank(0)}; else exec ${rank(1)}; fi`,
    ]);
  };
