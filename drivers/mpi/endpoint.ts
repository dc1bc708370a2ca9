import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { z } from "zod";
import type { Host } from "../host/host.ts";
import { CommandFailed, runCommand } from "../host/run-command.ts";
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
}

const NO_COMPILER = 90;

/** Prints the MPI's version and the probe's path; builds the probe from standard input if it is not cached. */
const BUILD = `
command -v mpicc >/dev/null || exit ${NO_COMPILER}
version=$(mpirun --version 2>&1 | head -n 2 | tr -s ' \\n' ' ')
key=$({ echo "$version"; uname -m; mpicc -show; } 2>&1 | cksum | cut -d ' ' -f 1)
folder=\${XDG_CACHE_HOME:-$HOME/.cache}/mpiwan/probe-$1-$key
if [ -x "$folder/mpiwan-probe" ]; then cat >/dev/null; else
  (umask 077 && mkdir -p "$folder") && draft=$(mktemp "$folder/draft.XXXXXX") || exit 1
  mpicc -O1 -std=gnu11 -pthread -rdynamic -x c - -x none -o "$draft" && mv "$draft" "$folder/mpiwan-probe" || { rm -f "$draft"; exit 1; }
fi
echo "$version"; echo "$folder/mpiwan-probe"`;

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

async function buildProbe(host: Host, signal?: AbortSignal): Promise<{ mpi: string; probe: string }> {
  const input = probeSource();
  const digest = createHash("sha256").update(input).digest("hex").slice(0, 16);
  try {
    const [version, probe] = (await runCommand(host, ["sh", "-c", BUILD, "sh", digest], { input, signal })).split("\n");
    return { mpi: /Open MPI\) (\S+)/.exec(version!)?.[0].replace(")", "") ?? version!.trim(), probe: probe! };
  } catch (error) {
    if (!(error instanceof CommandFailed) || error.exit.code !== NO_COMPILER) throw error;
    throw new Error(
      `${host.name}: mpicc is not on the PATH of a non-interactive shell. Install an MPI with its headers ` +
        "(Debian: openmpi-bin libopenmpi-dev), or set `setup: module load openmpi` for this host.",
    );
  }
}

const probeFactsSchema = hostFactsSchema
  .pick({ hostname: true, kernel: true, mtu: true, offloads: true, tcp: true })
  .extend({ interfaces: z.array(z.object({ name: z.string(), address: z.string() })) });

/** Builds the probe on a host, unless it is cached there, and notes what the host is. */
export async function prepareEndpoint(host: Host, network: Network, signal?: AbortSignal): Promise<Endpoint> {
  const { dataInterface, controlInterface } = network;
  const { mpi, probe } = await buildProbe(host, signal);
  const output = await runCommand(host, [probe, "facts", dataInterface], { signal });
  const { interfaces, ...facts } = probeFactsSchema.parse(JSON.parse(output));
  const names = [...new Set(interfaces.map(({ name }) => name))];
  const absent = [dataInterface, controlInterface].find((name) => name !== undefined && !names.includes(name));
  if (absent) {
    throw new Error(`${host.name}: no interface ${absent} is up with an IPv4 address. These are: ${names.join(", ")}.`);
  }
  const dataAddress = interfaces.find(({ name }) => name === dataInterface)!.address;
  const others = names.filter((name) => name !== dataInterface);
  return {
    host,
    probe,
    facts: { name: host.name, mpi, dataInterface, dataAddress, ...facts },
    controlInterfaces: controlInterface ? [controlInterface] : others.length > 0 ? others : names,
  };
}
