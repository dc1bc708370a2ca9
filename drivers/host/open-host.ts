import { resolve as resolvePath } from "node:path";
import { childChannel } from "./child-channel.ts";
import { directLogin } from "./direct-login.ts";
import type { HostAccess } from "./host-config.ts";
import type { Host } from "./host.ts";
import { shellHost, type Connector } from "./shell-host.ts";
import { resolveTarget, systemSshConnector } from "./system-ssh.ts";

/** The machine that the harness runs on. It holds nothing open between commands. */
export const thisHost = (): Host =>
  shellHost("this machine", { open: (commandLine) => childChannel("sh", ["-c", commandLine]) }, { keep: 0 });

/** ssh2 where the ssh config allows it. If its first login fails, the system's ssh has the last word. */
function sshConnector(destination: string, configFile: string | undefined): Connector {
  let chosen: Promise<void> | undefined;
  let direct: Connector | undefined;
  let system: Connector;
  let directWorks: boolean | undefined;
  let closed = false;

  async function choose(): Promise<void> {
    const target = await resolveTarget(destination, configFile);
    const login = await directLogin(target).catch(() => undefined);
    direct = login && (await import("./ssh2-host.ts")).ssh2Connector(async () => login);
    system = systemSshConnector(target);
  }

  return {
    async open(commandLine) {
      await (chosen ??= choose());
      if (direct && directWorks !== false && !closed) {
        try {
          const channel = await direct.open(commandLine);
          directWorks = true;
          return channel;
        } catch (error) {
          const timedOut = ((error as Error).cause as { level?: string } | undefined)?.level === "client-timeout";
          if (directWorks || timedOut) throw error;
          directWorks = false;
        }
      }
      if (closed) throw new Error("the connection is closed.");
      return system.open(commandLine);
    },
    explain: (stderr) => system.explain!(stderr),
    close() {
      closed = true;
      direct?.close?.();
    },
  };
}

/** An inventory's host. Relative paths in `access` start from `folder`. Nothing connects until the first command. */
export function openHost(name: string, { ssh, sshConfig, setup }: HostAccess, folder: string): Host {
  return shellHost(name, sshConnector(ssh, sshConfig && resolvePath(folder, sshConfig)), { setup });
}
