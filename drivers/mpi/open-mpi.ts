import { posix } from "node:path";
import type { Endpoint } from "./endpoint.ts";
import { launchThroughAgent, QUICK_START, withEnvironment, type Environment } from "./launcher-shell.ts";
import type { Launcher } from "./launcher.ts";

/** Never looked up: the harness runs the daemon's command on the second host itself. */
const PEER = "mpiwan-peer";

const prefixed = (prefix: string, settings: Environment): Environment =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [prefix + name, value]));

/** What a rank needs, whichever launcher starts it. */
export const openMpiEnvironment = ({ facts }: Endpoint): Environment =>
  prefixed("OMPI_MCA_", {
    // Unless forced, MPI takes InfiniBand or shared memory and misses the emulator without a word.
    pml: "ob1",
    btl: "tcp,self",
    btl_tcp_if_include: facts.dataInterface,
    osc: "^ucx,sm,rdma,monitoring",
    coll: "basic,libnbc,self",
    // Until its first connection is made, a rank looks at its sockets only once a tick, 10 ms by default.
    mpi_event_tick_rate: "1",
  });

const NO_BATCH_SYSTEM = "^slurm,tm,pbs,lsf,gridengine,alps,simulator";

/** Open MPI 4's run time is ORTE. */
const orte = (agent: string, controlInterfaces: string): Environment =>
  prefixed("OMPI_MCA_", {
    plm: "rsh",
    plm_rsh_agent: agent,
    ras: NO_BATCH_SYSTEM,
    oob_tcp_if_include: controlInterfaces,
    if_base_do_not_resolve: "1",
    orte_allowed_exit_without_sync: "1",
    // Each component that is left out is a library less to load.
    rmaps: "round_robin",
    odls: "^pspawn",
    routed: "^binomial,direct",
    schizo: "^flux,jsm,slurm",
    shmem: "^posix,sysv",
    state: "^tool,novm",
    rtc: "^hwloc",
    op: "^avx",
  });

/** Open MPI 5's is PRRTE. */
const prrte = (agent: string, controlInterfaces: string): Environment =>
  prefixed("PRTE_MCA_", {
    plm: "ssh",
    plm_ssh_agent: agent,
    ras: NO_BATCH_SYSTEM,
    prte_if_include: controlInterfaces,
    prte_do_not_resolve: "1",
    prte_allowed_exit_without_sync: "1",
  });

export const launchOpenMpi: Launcher = (launch) => {
  const { ends, pairs, commands } = launch;
  const [first] = ends;
  const ranksOn = (end: 0 | 1): string[] => [
    ...`-n ${pairs} -H ${end === 0 ? "localhost" : PEER}:${pairs} --wdir /`.split(" "),
    ...withEnvironment(openMpiEnvironment(ends[end]), commands[end]),
  ];
  const runtime = /^Open MPI [1-4]\./.test(first.facts.mpi) ? orte : prrte;
  const controlInterfaces = [...new Set(ends.flatMap((end) => end.controlInterfaces))].join(",");
  const environment = {
    ...QUICK_START,
    PMIX_MCA_gds: "hash",
    ...runtime(`${posix.basename(first.probe)} agent`, controlInterfaces),
  };
  const flags = "--allow-run-as-root --leave-session-attached --bind-to none --stdin none".split(" ");
  return launchThroughAgent(launch, environment, [first.starters.mpirun, ...flags, ...ranksOn(0), ":", ...ranksOn(1)]);
};
