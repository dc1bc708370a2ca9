import { posix } from "node:path";
import type { Launcher } from "./launcher.ts";

const AGENT_MARK = "MPIWAN-AGENT ";
/** Never looked up: the harness runs the daemon's command on the second host itself. */
const PEER = "mpiwan-peer";

const mca = (settings: Readonly<Record<string, string>>): string[] =>
  Object.entries(settings).flatMap(([name, value]) => ["--mca", name, value]);

/** mpirun finds its agent on the PATH. A temporary folder of its own takes what a killed daemon would leave in /tmp. */
const IN_SCRATCH =
  'PATH=$1:$PATH; shift; TMPDIR=$(mktemp -d) || exit; export TMPDIR; trap : TERM; "$@"; set -- $?; rm -rf "$TMPDIR"; exit $1';
const inScratch = (probe: string, ...command: string[]): string[] => [
  "sh",
  "-c",
  IN_SCRATCH,
  "sh",
  posix.dirname(probe),
  ...command,
];

/** Skips the search for GPUs and network cards, which is most of the CPU time of a start. */
const QUICK_START = [
  "env",
  "HWLOC_COMPONENTS=-gl,-opencl,-pci,-linuxio,-x86",
  "HWLOC_PLUGINS_PATH=/nonexistent",
  "PMIX_MCA_gds=hash",
];

export const launchOpenMpi: Launcher = async ({ ends, pairs, commands, spawn }) => {
  const [first, second] = ends;
  const ranksOn = (end: 0 | 1): string[] => [
    ...`-n ${pairs} -H ${end === 0 ? "localhost" : PEER}:${pairs} --wdir / env`.split(" "),
    `OMPI_MCA_btl_tcp_if_include=${ends[end].facts.dataInterface}`,
    ...commands[end],
  ];
  const settings = mca({
    // Unless forced, MPI takes InfiniBand or shared memory and misses the emulator without a word.
    pml: "ob1",
    btl: "tcp,self",
    osc: "^ucx",
    coll: "basic,libnbc,self",
    oob_tcp_if_include: [...new Set(ends.flatMap((end) => end.controlInterfaces))].join(","),
    plm: "rsh",
    plm_rsh_agent: `${posix.basename(first.probe)} agent`,
    if_base_do_not_resolve: "1",
    orte_allowed_exit_without_sync: "1",
  });
  const flags = "--allow-run-as-root --leave-session-attached --bind-to none --stdin none".split(" ");
  const command = [...QUICK_START, "mpirun", ...flags, ...settings, ...ranksOn(0), ":", ...ranksOn(1)];
  const mpirun = await spawn(first.host, inScratch(first.probe, ...command));
  for (let line; (line = await mpirun.readLine()) !== undefined;) {
    if (!line.startsWith(AGENT_MARK)) continue;
    await spawn(second.host, inScratch(second.probe, ...QUICK_START, "sh", "-c", line.slice(AGENT_MARK.length)));
    return;
  }
};
