// What the launchers share: the shell around a launcher or its daemon, and the agent that stands where it expects ssh.
import { posix } from "node:path";
import { quote } from "../host/quote.ts";
import { AGENT_MARK } from "./build-probe.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Launch } from "./launcher.ts";

export type Environment = Readonly<Record<string, string>>;

const assignments = (environment: Environment): string[] =>
  Object.entries(environment).map(([name, value]) => `${name}=${value}`);

/** One `env` serves for the command's own variables too. */
export const withEnvironment = (environment: Environment, command: readonly string[]): string[] => [
  "env",
  ...assignments(environment),
  ...command.slice(command[0] === "env" ? 1 : 0),
];

/** UCX's memory hooks serve only RDMA, and a process that merely loads it can spin for half a second to put them in. */
const NO_UCX_HOOKS = { UCX_MEM_EVENTS: "no", UCX_MEM_MMAP_HOOK_MODE: "none" };

export const QUICK_START = {
  // Skips the search for GPUs and network cards, which is most of the CPU time of a start.
  HWLOC_COMPONENTS: "-gl,-opencl,-pci,-linuxio,-x86",
  HWLOC_PLUGINS_PATH: "/nonexistent",
  ...NO_UCX_HOOKS,
};

/** One of the probe's modes other than a rank. It loads the MPI library all the same. */
export const probeCommand = ({ probe }: Pick<Endpoint, "probe">, ...words: readonly string[]): string[] =>
  withEnvironment(NO_UCX_HOOKS, [probe, ...words]);

/**
 * Runs a shell line with a temporary folder of its own, which takes what a killed daemon would leave in /tmp. Launchers
 * close every possible descriptor before they start a child, so the limit on those is lowered.
 */
function inScratch({ probe }: Endpoint, environment: Environment, line: string): string[] {
  const script = [
    `export ${quote(...assignments(environment))}`,
    `PATH=${quote(posix.dirname(probe))}:$PATH; ulimit -S -n 1024 2>/dev/null`,
    "TMPDIR=$(mktemp -d) || exit; export TMPDIR; trap : TERM",
    line,
    'set -- $?; rm -rf "$TMPDIR"; exit $1',
  ];
  return ["sh", "-c", script.join("\n")];
}

/** A daemon and its arguments, without the set-up that the launcher has written for the first host's login shell. */
const DAEMON = /([^\s;"]*\/)?\b(orted|prted|hydra_pmi_proxy|hydra_bstrap_proxy)"? (.*?)[\s)]*$/;

/** The shell line that starts the daemon of an agent's request: at the same path if it is there, else from the PATH. */
export function daemonLine(request: string): string {
  const [, folder = "", daemon, words] = DAEMON.exec(request) ?? [];
  if (!daemon) throw new Error(`The MPI launcher asked for a daemon that mpiwan does not know: ${request}`);
  return `daemon=${quote(folder + daemon)}; [ -f "$daemon" ] || daemon=${daemon}; "$daemon" ${words}`;
}

/** Runs the launcher on the first host, and on the second the daemon that it asks its agent for. */
export async function launchThroughAgent(
  { ends: [first, second], spawn }: Launch,
  environment: Environment,
  command: readonly string[],
): Promise<void> {
  // Intel's launcher does not pass its agent's output on, so the agent has a descriptor of its own.
  const launcher = await spawn(first.host, inScratch(first, environment, `${quote(...command)} 9>&1`));
  for (let line; (line = await launcher.readLine()) !== undefined;) {
    if (!line.startsWith(AGENT_MARK)) continue;
    await spawn(second.host, inScratch(second, environment, daemonLine(line.slice(AGENT_MARK.length))));
    return;
  }
}
