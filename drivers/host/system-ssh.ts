import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { childChannel } from "./child-channel.ts";
import { quote } from "./quote.ts";
import type { Connector } from "./shell-host.ts";

export const CONNECT_SECONDS = 30;

/** A destination as the user's ssh knows it. */
export interface SshTarget {
  /** The words after `ssh` that name it. */
  readonly words: readonly string[];
  /** What `ssh -G` printed: each lower-case keyword's values. */
  readonly settings: ReadonlyMap<string, readonly string[]>;
}

export async function resolveTarget(destination: string, configFile: string | undefined): Promise<SshTarget> {
  const words = [...(configFile ? ["-F", configFile] : []), "--", destination];
  const { stdout } = await promisify(execFile)("ssh", ["-G", "-T", ...words]).catch(
    ({ code, stderr }: { code: unknown; stderr: string }) => {
      throw new Error(code === "ENOENT" ? "ssh is not installed here (Debian: openssh-client)." : stderr.trim());
    },
  );
  const settings = new Map<string, string[]>();
  for (const [, key, value] of stdout.matchAll(/^(\w+) (.*)$/gm)) {
    settings.set(key!, [...(settings.get(key!) ?? []), value!]);
  }
  return { words, settings };
}

function explainSshFailure({ words }: SshTarget, stderr: string): string {
  const ssh = (...flags: string[]): string => `\`${quote("ssh", ...flags, ...words.filter((word) => word !== "--"))}\``;
  const advice: readonly (readonly [RegExp, string])[] = [
    [/IDENTIFICATION HAS CHANGED/, "its host key is not the one in known_hosts. Ask the host's administrator why."],
    [/REVOKED/i, "its host key has been revoked. Ask the host's administrator why."],
    [
      /Host key verification failed/,
      `its host key is not in known_hosts. Run ${ssh()} once, and check the fingerprint.`,
    ],
    [
      /Permission denied \(/,
      "the login was refused. Load your key with ssh-add. If the site asks for a password or a second factor, " +
        `set ControlPath for this host in your ssh config and log in first with ${ssh("-MfN")}.`,
    ],
  ];
  const lastWords =
    stderr
      .split(/[\r\n]+/)
      .slice(-3)
      .join(" ") || "the login ended at once";
  const found = advice.find(([pattern]) => pattern.test(stderr))?.[1] ?? `check that ${ssh()} works.`;
  return `SSH failed: ${found} (${lastWords})`;
}

/** The system's ssh, which knows jump hosts, certificates and Kerberos, and joins a master that the user has opened. */
export function systemSshConnector(target: SshTarget): Connector {
  const has = (key: string, value: string): boolean => target.settings.get(key)?.[0] === value;
  const options = [
    "BatchMode=yes",
    "ClearAllForwardings=yes",
    "PermitLocalCommand=no",
    // A shell that became the master would take the others with it when it closed.
    "ControlMaster=no",
    ...(target.settings.has("remotecommand") ? ["RemoteCommand=none"] : []),
    ...(has("connecttimeout", "none") ? [`ConnectTimeout=${CONNECT_SECONDS}`] : []),
    // Debian's ssh has 300 s in batch mode.
    "ServerAliveInterval=15",
    "ServerAliveCountMax=4",
  ].flatMap((option) => ["-o", option]);
  return {
    open: (commandLine) => childChannel("ssh", ["-a", "-x", "-T", ...options, ...target.words, commandLine]),
    explain: (stderr) => explainSshFailure(target, stderr),
  };
}
