// Only the plain case is taken on here. Whatever else an ssh config can ask for is left to the program that defines it.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { promisify } from "node:util";
import type { AnyAuthMethod } from "ssh2";
import type { Login } from "./ssh2-host.ts";
import { CONNECT_SECONDS, type SshTarget } from "./system-ssh.ts";

type Settings = SshTarget["settings"];

/** Each of these must be absent from `ssh -G`, or have only values that match. */
const PLAIN: Readonly<Record<string, RegExp>> = {
  ...Object.fromEntries(
    `proxyjump proxycommand controlpath certificatefile revokedhostkeys knownhostscommand pkcs11provider identityagent
     bindaddress bindinterface setenv`
      .split(/\s+/)
      .map((key) => [key, /^none$/]),
  ),
  sendenv: /^(LANG|LC_|XMODIFIERS|COLORTERM|NO_COLOR)/,
  addressfamily: /^any$/,
  checkhostip: /^no$/,
  gssapidelegatecredentials: /^no$/,
  pubkeyauthentication: /^(true|yes)$/,
  preferredauthentications: /^publickey/,
};

const inHome = (path: string): string => path.replace(/^~(?=\/)/, () => userInfo().homedir);

/** The host's keys as [type, base64]. ssh-keygen knows hashed names and patterns. */
async function knownKeys(settings: Settings): Promise<string[][]> {
  const first = (key: string): string | undefined => settings.get(key)?.[0];
  const name =
    first("hostkeyalias") ?? (first("port") === "22" ? first("hostname")! : `[${first("hostname")}]:${first("port")}`);
  const files = `${first("userknownhostsfile")} ${first("globalknownhostsfile")}`.split(" ").map(inHome);
  const searches = files.filter(existsSync).map((file) =>
    promisify(execFile)("ssh-keygen", ["-F", name, "-f", file]).then(
      ({ stdout }) => stdout.split("\n"),
      () => [],
    ),
  );
  const lines = (await Promise.all(searches)).flat().filter((line) => /^[^#]/.test(line));
  // @cert-authority or @revoked.
  return lines.some((line) => /^\s*@/.test(line)) ? [] : lines.map((line) => line.trim().split(/\s+/).slice(1, 3));
}

async function credentials(settings: Settings, username: string): Promise<AnyAuthMethod[]> {
  const files = (settings.get("identityfile") ?? []).map(inHome).filter(existsSync);
  if (files.some((file) => existsSync(`${file}-cert.pub`))) return [];
  const { utils } = (await import("ssh2")).default;
  const keys = files.map((file) => utils.parseKey(readFileSync(file)));
  const agent = settings.get("identitiesonly")?.[0] === "no" && process.env["SSH_AUTH_SOCK"];
  return [
    ...(agent ? [{ type: "agent", username, agent } as const] : []),
    // A key that has a passphrase is an error here; the agent may hold it.
    ...keys.flatMap((key) =>
      key instanceof Error || !key.isPrivateKey() ? [] : [{ type: "publickey", username, key } as const],
    ),
  ];
}

/** How ssh2 can log in to the target just as ssh would; undefined if it can't. */
export async function directLogin({ settings }: SshTarget): Promise<Login | undefined> {
  const isPlain = Object.entries(PLAIN).every(([key, plain]) =>
    (settings.get(key) ?? []).every((value) => plain.test(value)),
  );
  if (!isPlain) return undefined;
  const value = (key: string): string => settings.get(key)![0]!;
  const username = value("user");
  const [keys, authHandler] = await Promise.all([knownKeys(settings), credentials(settings, username)]);
  if (keys.length === 0 || authHandler.length === 0) return undefined;

  // ssh2 takes patterns here, which its types leave out.
  const only = (names: readonly string[]) => ({ remove: new RegExp(`^(?!(${names.join("|")})$)`) }) as never;
  const allowed = (key: string): string[] => value(key).split(",");
  const isKnownType = (algorithm: string): boolean =>
    keys.some(([type]) => type === algorithm.replace(/^rsa-sha2-\d+$/, "ssh-rsa"));
  return {
    host: value("hostname"),
    port: Number(value("port")),
    username,
    authHandler,
    readyTimeout: 1000 * (Number(value("connecttimeout")) || CONNECT_SECONDS),
    hostVerifier: (key: Buffer) => keys.some(([, known]) => known === key.toString("base64")),
    algorithms: {
      kex: only(allowed("kexalgorithms")),
      cipher: only(allowed("ciphers")),
      hmac: only(allowed("macs")),
      serverHostKey: only(allowed("hostkeyalgorithms").filter(isKnownType)),
    },
  };
}
