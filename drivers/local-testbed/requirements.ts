import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Each program, and the Debian package that holds it. */
const PROGRAMS = {
  ip: "iproute2",
  unshare: "util-linux",
  setpriv: "util-linux",
  sshd: "openssh-server",
  "ssh-keygen": "openssh-client",
  mpirun: "openmpi-bin",
  mpicc: "libopenmpi-dev",
};

/** An ordinary user's PATH often lacks the folders of `ip` and `sshd`. */
export const testbedPath = (): string => [process.env["PATH"], "/usr/sbin", "/sbin"].join(delimiter);

/** sshd breaks as uid 0 of a user namespace, so a user keeps their own id, and root needs no such namespace. */
export const namespaceFlags = (): string[] => [
  ...(process.getuid?.() === 0 ? [] : ["--user", "--map-current-user", "--keep-caps"]),
  ..."--net --mount --pid --uts --ipc --fork --kill-child --mount-proc".split(" "),
];

/** Why the local testbed can't run here and what to do about it; undefined if it can. */
export function whyNoLocalTestbed(): string | undefined {
  if (process.platform !== "linux")
    return "It needs Linux's network namespaces. Use a Linux machine or virtual machine.";
  const PATH = testbedPath();
  const absent = Object.entries(PROGRAMS).filter(
    ([name]) => !PATH.split(delimiter).some((folder) => existsSync(join(folder, name))),
  );
  if (absent.length > 0) {
    const packages = [...new Set(absent.map(([, name]) => name))].join(" ");
    return `It needs ${absent.map(([name]) => name).join(", ")}. On Debian or Ubuntu: sudo apt-get install ${packages}`;
  }
  const trial = spawnSync("unshare", [...namespaceFlags(), "ip", "link", "set", "lo", "up"], {
    env: { PATH },
    encoding: "utf8",
  });
  if (trial.status !== 0) {
    return (
      `It can't make namespaces (${trial.stderr.trim()}). Run it as root, or allow user namespaces ` +
      "(Ubuntu: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0; Debian: sudo sysctl " +
      "kernel.unprivileged_userns_clone=1). A container must be privileged."
    );
  }
  try {
    accessSync("/dev/net/tun", constants.R_OK | constants.W_OK);
  } catch {
    return "It can't open /dev/net/tun. Run it as root, or: sudo modprobe tun && sudo chmod 666 /dev/net/tun";
  }
  return undefined;
}
