import { spawn } from "node:child_process";
import { resolve as resolvePath } from "node:path";
import { spawnGuarded } from "./guarded-process.ts";
import type { HostAccess } from "./host-config.ts";
import type { Channel, Host } from "./host.ts";

function childChannel(program: string, words: readonly string[]): Promise<Channel> {
  // In a session of its own: the guard ends its process group, and Ctrl-C must reach only the harness.
  const child = spawn(program, words, { detached: true });
  return new Promise((resolve, reject) => {
    const { stdin, stdout, stderr } = child;
    child.on("error", reject).on("spawn", () => resolve({ stdin, stdout, stderr, abandon: () => child.kill() }));
  });
}

/** The machine that the harness runs on. */
export const thisHost = (): Host => ({
  name: "this machine",
  spawn: (command) => spawnGuarded((commandLine) => childChannel("sh", ["-c", commandLine]), command),
  [Symbol.asyncDispose]: async () => {},
});

/** An inventory's host. Relative paths in `access` start from `folder`. Nothing connects until the first command. */
export function openHost(name: string, access: HostAccess, folder: string): Host {
  const config = access.sshConfig ? ["-F", resolvePath(folder, access.sshConfig)] : [];
  const open = (commandLine: string): Promise<Channel> =>
    childChannel("ssh", [...config, "-o", "BatchMode=yes", "-a", "-T", "--", access.ssh, commandLine]);
  return {
    name,
    spawn: (command) => spawnGuarded(open, command, access.setup),
    [Symbol.asyncDispose]: async () => {},
  };
}
