import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import type { Host } from "../host/host.ts";
import { quote } from "../host/quote.ts";
import { CommandFailed, runCommand } from "../host/run-command.ts";
import { mpiName } from "./mpi-name.ts";

/** What the probe's ranks talk through. For `tcp` it is built with the plain C compiler and needs no MPI. */
export type Transport = "mpi" | "tcp";

export class NoCompiler extends Error {
  override readonly name = "NoCompiler";
}

/** Begins the line on which a launcher's agent hands over the command that it was to run on the second host. */
export const AGENT_MARK = "MPIWAN-AGENT ";

const NO_COMPILER = 90;
const NOT_CACHED = 91;

/** A wrapper from conda or a vendor may name a compiler that is not installed; the system's will do. */
const COMPILERS = {
  mpi: `
compiler=mpicc$3; command -v $compiler >/dev/null || exit ${NO_COMPILER}
version=$(command -v mpirun$3 >/dev/null && mpirun$3 --version </dev/null 2>&1 | head -n 2 | tr -s '| \\n' ' ')
build=$($compiler -show </dev/null 2>&1)
command -v "\${build%% *}" >/dev/null || export OMPI_CC=cc MPICH_CC=cc I_MPI_CC=cc`,
  tcp: `
compiler=$(command -v cc || command -v gcc || command -v clang) || exit ${NO_COMPILER}
compiler="$compiler -DNO_MPI" version= build=$compiler`,
};

/** Hosts often share a home folder, so the key holds all that a binary depends on, the C library too. */
const FIND = `
key=$({ echo "$version $build"; uname -m; getconf GNU_LIBC_VERSION; } 2>&1 | cksum)
folder=\${XDG_CACHE_HOME:-$HOME/.cache}/mpiwan/probe-$1-\${key%% *}`;
const CHECK = `[ -x "$folder/mpiwan-probe" ] || exit ${NOT_CACHED}`;
/** Stands where Hydra expects rsh. Unlike Open MPI's agent it must end at once, or Hydra would wait for it. */
const HYDRA_AGENT = `#!/bin/sh\nprintf '\\n%s\\n' "${AGENT_MARK}$*" >&9\n`;
const COMPILE = `
(umask 077 && mkdir -p "$folder") && draft=$(mktemp "$folder/draft.XXXXXX") || exit 1
printf %s ${quote(HYDRA_AGENT)} >"$draft.sh" && chmod +x "$draft.sh" &&
  mv "$draft.sh" "$folder/mpiwan-agent" || exit 1
$compiler -O1 -std=gnu11 -pthread -rdynamic -x c - -x none -o "$draft" && mv "$draft" "$folder/mpiwan-probe" ||
  { rm -f "$draft"; exit 1; }`;
const REPORT = `
echo "$version|$SLURM_JOB_ID|$(command -v srun)"; echo "$folder/mpiwan-probe"; "$folder/mpiwan-probe" facts "$2"`;

const ADVICE = {
  mpi:
    "mpicc is not on the PATH of a non-interactive shell. Install an MPI with its headers " +
    "(Debian: openmpi-bin libopenmpi-dev), or set `setup: module load openmpi` for this host.",
  tcp: "no C compiler (cc, gcc or clang) is on the PATH of a non-interactive shell. Install one (Debian: gcc).",
};

/** The probe's files as one translation unit, so that a host needs only a compiler and a pipe. */
function probeSource(): string {
  const folder = new URL(import.meta.resolve("#package/drivers/mpi/probe/probe.h"));
  const files = readdirSync(new URL(".", folder)).filter((file) => file.endsWith(".c"));
  return ["probe.h", ...files.sort()]
    .map(
      (file) => `#line 1 "${file}"\n${readFileSync(new URL(file, folder), "utf8").replace('#include "probe.h"', "")}`,
    )
    .join("\n");
}

/** What a host has to start jobs with. */
export interface Starters {
  /** The name of its mpirun, and the MPI that this belongs to; undefined if it has none. */
  readonly mpirun: string;
  readonly mpirunOf: string | undefined;
  readonly hasSrun: boolean;
  /** The Slurm job that its shells are in. */
  readonly slurmJob: string | undefined;
}

export interface BuildOrder {
  readonly transport: Transport;
  readonly dataInterface: string;
  /** Debian tells its MPI stacks apart as mpicc.mpich and mpicc.openmpi. */
  readonly suffix?: string;
}

export interface BuiltProbe {
  readonly probe: string;
  readonly starters: Starters;
  /** What `probe facts` printed, which comes along to save a round trip. */
  readonly facts: string;
}

const endedWith = (error: unknown, code: number): boolean => error instanceof CommandFailed && error.exit.code === code;

/** Builds the probe on a host, unless it is cached there. */
export async function buildProbe(
  host: Host,
  { transport, dataInterface, suffix = "" }: BuildOrder,
  signal?: AbortSignal,
): Promise<BuiltProbe> {
  const source = probeSource();
  const digest = createHash("sha256")
    .update(source + COMPILE)
    .digest("hex")
    .slice(0, 16);
  const command = (step: string): string[] => {
    const script = [COMPILERS[transport], FIND, step, REPORT].join("\n");
    return ["sh", "-c", script, "sh", digest, dataInterface, suffix];
  };
  const output = await runCommand(host, command(CHECK), { signal, what: "the probe" }).catch((error: unknown) => {
    if (endedWith(error, NO_COMPILER)) throw new NoCompiler(`${host.name}: ${ADVICE[transport]}`);
    if (!endedWith(error, NOT_CACHED)) throw error;
    return runCommand(host, command(COMPILE), {
      input: source,
      signal,
      timeoutSeconds: 180,
      what: "building the probe",
    });
  });
  const [found, probe, facts] = output.split("\n").slice(-3) as [string, string, string];
  const [banner, slurmJob, srun] = found.split("|");
  const mpirunOf = banner ? mpiName(banner) : undefined;
  const starters = { mpirun: `mpirun${suffix}`, mpirunOf, hasSrun: Boolean(srun), slurmJob: slurmJob || undefined };
  return { probe, starters, facts };
}
