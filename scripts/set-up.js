// Makes a bare clone ready for `demo`, `test` or `bench`: system packages, npm packages, then the build.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const purpose = process.argv[2];

const programs = (table) => Object.entries(table).map(([program, name]) => [`command -v ${program}`, name]);

/** Each need is a shell test, and the Debian package that makes it pass. */
const MEASURING = [
  ...programs({ mpirun: "openmpi-bin", gcc: "gcc", sshd: "openssh-server", ssh: "openssh-client", ip: "iproute2" }),
  ...programs({ unshare: "util-linux", mount: "mount", hostname: "hostname" }),
  ["echo '#include <mpi.h>' | mpicc -E -x c -", "libopenmpi-dev"],
  ["echo '#include <stdio.h>' | gcc -E -", "libc6-dev"],
];
const NEEDS = {
  demo: MEASURING,
  test: [
    ...MEASURING,
    ...programs({ "mpirun.openmpi": "openmpi-bin", "mpirun.mpich": "mpich", nft: "nftables", ethtool: "ethtool" }),
    ...programs({ slurmctld: "slurmctld", slurmd: "slurmd", srun: "slurm-client", snmpd: "snmpd", tclsh: "tcl" }),
    ...programs({ "linux.uml": "user-mode-linux", modprobe: "kmod", sudo: "sudo", ns: "ns2", chromium: "chromium" }),
    ...programs({
      ping: "iputils-ping",
      ps: "procps",
      openssl: "openssl",
      tcsh: "tcsh",
      fish: "fish",
      modulecmd: "environment-modules",
    }),
    ["echo '#include <mpi.h>' | mpicc.mpich -E -x c -", "libmpich-dev"],
    ["/usr/bin/python3 -c 'import zmq'", "python3-zmq"],
  ],
  bench: [...MEASURING, ...programs({ wirefilter: "vde-wirefilter", vde_switch: "vde-switch", ping: "iputils-ping" })],
};
const SERVERS = { "openssh-server": ["ssh.socket", "ssh"], snmpd: "snmpd", slurmd: "slurmd", slurmctld: "slurmctld" };

const isMet = (test) =>
  spawnSync("sh", ["-c", `PATH=$PATH:/usr/sbin:/sbin; ${test}`], { stdio: "ignore" }).status === 0;

/** Standard output is kept for the results of what comes after the set-up. */
const succeeds = (commandLine) => spawnSync(commandLine, { shell: true, stdio: ["inherit", 2, 2] }).status === 0;

function stop(message) {
  console.error(message);
  process.exit(1);
}

/** Debian starts a server as it installs it. Only their programs are needed, so the machine's ports are closed again. */
function stopServers(packages, sudo) {
  const units = packages.flatMap((name) => SERVERS[name] ?? []).filter((unit) => isMet(`systemctl is-enabled ${unit}`));
  if (units.length === 0) return;
  console.error(`Switching off the servers that came with them: ${units.join(" ")}`);
  succeeds(`${sudo}systemctl disable ${existsSync("/run/systemd/system") ? "--now " : ""}${units.join(" ")}`);
}

function installSystemPackages() {
  const packages = [...new Set(NEEDS[purpose].filter(([test]) => !isMet(test)).map(([, name]) => name))];
  const missing = packages.join(" ");
  if (!missing) return;
  if (isMet("command -v apt-get")) {
    const sudo = process.getuid() === 0 ? "" : "sudo ";
    console.error(`Installing with ${sudo}apt-get: ${missing}`);
    const install = `${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ${missing}`;
    if (succeeds(`${sudo}apt-get update -qq && ${install}`)) return stopServers(packages, sudo);
  }
  const advice = `Could not install these Debian packages. Install them, or your system's equivalents: ${missing}`;
  // Where the demo can't measure, it replays a recorded run.
  if (purpose === "demo") console.error(advice);
  else stop(advice);
}

if (process.platform === "linux") installSystemPackages();
else if (purpose !== "demo") stop("The tests and benchmarks need Linux.");

const installedMs = statSync("node_modules/.package-lock.json", { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (installedMs < statSync("package-lock.json").mtimeMs) {
  console.error("Installing npm packages");
  if (!succeeds("npm ci --include=dev --ignore-scripts --no-audit --no-fund")) stop("npm ci failed.");
}

if (purpose === "bench" && !existsSync(".peers/bin/python")) {
  console.error("Installing scikit-learn from conda-forge into .peers");
  if (!succeeds("micromamba create -y -q -p ./.peers --override-channels -c conda-forge scikit-learn pandas")) {
    stop("The benchmarks need micromamba, or a Python environment with scikit-learn and pandas in .peers.");
  }
}

await import("./build.js");
