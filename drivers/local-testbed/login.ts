import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { HOST_KEY, hostName, PRIVATE_FOLDER, sshSocket, USER_KEY, type End } from "./layout.ts";

const HOME = `${PRIVATE_FOLDER}/home`;
const SSHD_CONFIG = `${PRIVATE_FOLDER}/sshd_config`;

const mount = (...words: string[]): void => void execFileSync("mount", ["--no-mtab", ...words]);

function overlay(file: string, text: string): void {
  if (!existsSync(file)) return;
  const copy = `${PRIVATE_FOLDER}/${file.split("/").at(-1)}`;
  writeFileSync(copy, text);
  mount("--bind", copy, file);
}

/** Gives the testbed private files, throwaway keys, and an account with none of the user's own shell set-up. */
export function prepareLogins(): void {
  const { username, uid, gid } = userInfo();
  const accounts = readFileSync("/etc/passwd", "utf8").split("\n");
  for (const folder of ["/run", "/dev/shm"]) mount("-t", "tmpfs", "-o", "mode=755", "tmpfs", folder);
  mkdirSync("/run/sshd");
  for (const folder of [PRIVATE_FOLDER, HOME, `${HOME}/tmp`]) mkdirSync(folder, { mode: 0o700 });

  const others = accounts.filter((line) => line && !line.startsWith(`${username}:`));
  overlay("/etc/passwd", [`${username}:*:${uid}:${gid}::${HOME}:/bin/sh`, ...others, ""].join("\n"));
  // sshd refuses a locked account, even with a key.
  overlay("/etc/shadow", "");
  // Names are never asked of DNS.
  overlay("/etc/nsswitch.conf", "passwd: files\ngroup: files\nshadow: files\nhosts: files\n");
  for (const key of [HOST_KEY, USER_KEY])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key]);

  // The user's PATH decides which MPI the hosts have.
  const { PATH, LD_LIBRARY_PATH } = process.env;
  const environment = Object.entries({ PATH, LD_LIBRARY_PATH, TMPDIR: `${HOME}/tmp` }).filter(([, value]) => value);
  const settings = [
    `HostKey ${HOST_KEY}`,
    `AuthorizedKeysFile ${USER_KEY}.pub`,
    `AllowUsers ${username}`,
    "AuthenticationMethods publickey",
    "UsePAM no",
    "StrictModes no",
    "LogLevel QUIET",
    `SetEnv ${environment.map(([name, value]) => JSON.stringify(`${name}=${value}`)).join(" ")}`,
  ];
  writeFileSync(SSHD_CONFIG, `${settings.join("\n")}\n`);
}

/** Starts an OpenSSH server on the host for each connection to its socket, so nothing listens on any network. */
export function serveLogins(pair: number, end: End): Promise<void> {
  const host = hostName(pair, end);
  // MPI takes two hosts with one name for one host. `ip netns exec` gives each its own /sys.
  const server = `hostname ${host} && exec "$(command -v sshd)" -i -e -f ${SSHD_CONFIG}`;
  const listener = createServer({ pauseOnConnect: true }, (socket) => {
    spawn("ip", ["netns", "exec", host, "unshare", "--uts", "sh", "-c", server], {
      stdio: [socket, socket, "inherit"],
    });
    socket.destroy();
  });
  return new Promise((resolve, reject) => listener.on("error", reject).listen(sshSocket(pair, end), resolve));
}
