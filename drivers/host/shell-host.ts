import { setTimeout as sleep } from "node:timers/promises";
import type { Channel, Host } from "./host.ts";
import { afterProfile, LOGGED_IN, loginLine } from "./login-line.ts";
import { bounded } from "./run-command.ts";
import { Shell } from "./shell.ts";

/** A way to a host's login shell. */
export interface Connector {
  open(commandLine: string): Promise<Channel>;
  /** What to tell the user, given what a login printed before it closed. */
  explain?(stderr: string): string;
  close?(): void;
}

export interface ShellHostOptions {
  readonly setup?: string | undefined;
  /** How many idle shells are kept for later commands. sshd allows ten a connection, the user's own included. */
  readonly keep?: number;
}

const LOGIN_SECONDS = 120;
const RECONNECT_PAUSES_MS = [250, 1000, 2000, 4000];

class SetupFailed extends Error {}

/** A host whose commands run in shells that are opened as they are needed, and used again. */
export function shellHost(name: string, connector: Connector, { setup, keep = 4 }: ShellHostOptions = {}): Host {
  const shells = new Set<Shell>();
  const disposed = new AbortController();
  let [reached, needsProfile] = [false, false];

  async function logIn(): Promise<Shell> {
    const withProfile = needsProfile;
    const channel = await connector.open(loginLine(setup, withProfile));
    const shell = new Shell(channel, withProfile ? (script) => afterProfile(setup!, script) : undefined);
    const { stderr } = await bounded(shell.login, "logging in", LOGIN_SECONDS, disposed.signal).catch(
      (error: unknown) => {
        shell.close();
        throw error;
      },
    );
    if (!shell.closed) return shell;
    const complaint = stderr.split(LOGGED_IN)[1]?.trim();
    if (complaint === undefined) throw new Error(connector.explain?.(stderr) ?? `the login ended at once. ${stderr}`);
    // Many sites define `module` in /etc/profile, which a shell that is given a command does not read.
    if (withProfile || !/not found|unknown command/i.test(complaint)) {
      throw new SetupFailed(`its setup line failed${complaint ? `: ${complaint}` : "."}`);
    }
    needsProfile = true;
    return logIn();
  }

  /** A host that has answered before is given a few seconds to come back. */
  async function connect(): Promise<Shell> {
    for (let tries = 0; ; tries++) {
      try {
        disposed.signal.throwIfAborted();
        const shell = await logIn();
        reached = true;
        return shell;
      } catch (error) {
        reached &&= tries < RECONNECT_PAUSES_MS.length && !(error instanceof SetupFailed);
        if (!reached) throw new Error(`${name}: ${(error as Error).message}`, { cause: error });
        await sleep(RECONNECT_PAUSES_MS[tries], undefined, { signal: disposed.signal }).catch(() => {});
      }
    }
  }

  const idleShells = (): Shell[] => [...shells].filter(({ idle }) => idle);

  return {
    name,
    async spawn(command) {
      for (const shell of shells) if (shell.closed) shells.delete(shell);
      const shell = idleShells()[0] ?? (await connect());
      shells.add(shell);
      const process = shell.run(command);
      void process.exited.then(({ code }) => {
        // With no status, the command was killed, and some of it may live on.
        if (shell.idle && (code === undefined || idleShells().length > keep)) shell.close();
      });
      return process;
    },
    async [Symbol.asyncDispose]() {
      disposed.abort(new Error("the connection is closed."));
      for (const shell of shells) shell.close();
      connector.close?.();
    },
  };
}
