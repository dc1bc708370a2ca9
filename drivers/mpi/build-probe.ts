import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import type { Host } from "../host/host.ts";
import { CommandFailed, runCommand } from "../host/run-command.ts";

/** What the probe's ranks talk through. For `tcp` it is built with the plain C compiler and needs no MPI. */
export type Transport = "mpi" | "tcp";

export class NoCompiler extends Error {
  override readonly name = "NoCompiler";
}

const NO_COMPILER = 90;
const NOT_CACHED = 91;

const COMPILERS = {
  mpi: `
command -v mpicc >/dev/null || exit ${NO_COMPILER}
compiler=mpicc
version=$(mpirun --version 2>&1 | head -n 2 | tr -s ' \\n' ' ')
build=$(mpicc -show 2>&1)`,
  tcp: `
compiler=$(command -v cc || command -v gcc || command -v clang) || exit ${NO_COMPILER}
compiler="$compiler -DNO_MPI" version=none build=$compiler`,
};

/** Hosts often share a home folder, so the key holds all that a binary depends on, the C library too. */
const FIND = `
key=$({ echo "$version $build"; uname -m; getconf GNU_LIBC_VERSION; } 2>&1 | cksum)
folder=\${XDG_CACHE_HOME:-$HOME/.cache}/mpiwan/probe-$1-\${key%% *}`;
const CHECK = `[ -x "$folder/mpiwan-probe" ] || exit ${NOT_CACHED}`;
const COMPILE = `
(umask 077 && mkdir -p "$folder") && draft=$(mktemp "$folder/draft.XXXXXX") || exit 1
$compiler -O1 -std=gnu11 -pthread -rdynamic -x c - -x none -o "$draft" && mv "$draft" "$folder/mpiwan-probe" ||
  { rm -f "$draft"; exit 1; }`;
const REPORT = 'echo "$version"; echo "$folder/mpiwan-probe"; "$folder/mpiwan-probe" facts "$2"';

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

/** The stack and version in the first lines of `mpirun --version`. */
export function mpiName(banner: string): string {
  const stacks = {
    "Open MPI": /\((?:Open MPI|OpenRTE)\) (\S+)/,
    "Intel MPI": /Intel\(R\) MPI.*?Version (\d\S*)/,
    MPICH: /HYDRA.*?Version: (\S+)/,
  };
  for (const [stack, pattern] of Object.entries(stacks)) {
    const version = pattern.exec(banner)?.[1];
    if (version) return `${stack} ${version}`;
  }
  return banner.trim();
}

export interface BuiltProbe {
  readonly probe: string;
  readonly mpi: string;
  /** What `probe facts` printed, which comes along to save a round trip. */
  readonly facts: string;
}

const endedWith = (error: unknown, code: number): boolean => error instanceof CommandFailed && error.exit.code === code;

/** Builds the probe on a host, unless it is cached there. */
export async function buildProbe(
  host: Host,
  transport: Transport,
  dataInterface: string,
  signal?: AbortSignal,
): Promise<BuiltProbe> {
  const source = probeSource();
  const digest = createHash("sha256").update(source).digest("hex").slice(0, 16);
  const command = (step: string): string[] => {
    const script = [COMPILERS[transport], FIND, step, REPORT].join("\n");
    return ["sh", "-c", script, "sh", digest, dataInterface];
  };
  const output = await runCommand(host, command(CHECK), { signal }).catch((error: unknown) => {
    if (endedWith(error, NO_COMPILER)) throw new NoCompiler(`${host.name}: ${ADVICE[transport]}`);
    if (!endedWith(error, NOT_CACHED)) throw error;
    return runCommand(host, command(COMPILE), { input: source, signal, timeoutSeconds: 180 });
  });
  const [banner, probe, facts] = output.split("\n").slice(-3) as [string, string, string];
  return { probe, mpi: mpiName(banner), facts };
}
