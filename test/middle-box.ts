import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hostName } from "../drivers/local-testbed/layout.ts";
import { TAP_QUEUE_PACKETS } from "../drivers/local-testbed/network.ts";
import { bounded, runCommand } from "../drivers/host/run-command.ts";

const BOX_ADDRESS = "10.77.2.2";
const MODULES = "bridge veth ifb sch_netem sch_tbf sch_ingress cls_u32 act_mirred nf_tables nft_numgen nft_objref";

const init = (folder) => `#!/bin/sh
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t tmpfs run /run
mkdir -p /run/sshd /run/lib /run/mpiwan/home; ln -s /usr/lib/uml/modules /run/lib/modules
# The box must send nothing of its own: a packet for a cable that is not yet plugged in stops that card for good.
modprobe -d /run ipv6 disable=1
modprobe -d /run -a ${MODULES}
hostname box; ip link set lo up
ip link add br0 up type bridge mcast_snooping 0
for port in vec1 vec2; do ip link set $port master br0 up; done
ip link set vec0 up; ip address add ${BOX_ADDRESS}/24 dev vec0
/usr/sbin/sshd -f /dev/null -h ${folder}/box-key -o AuthorizedKeysFile=${folder}/box-key.pub -o StrictModes=no
echo "box is up"
exec sleep infinity`;

/** No IPv6 and no ARP, as on the delay line's link, so that the same seed drops the same packets. */
const cable = (end) => `
ip link set wan${end} name netem0 address 02:00:00:00:01:0${end} txqueuelen ${TAP_QUEUE_PACKETS} up
ip address add 10.78.0.${end}/24 dev netem0
ip neighbour add 10.78.0.${3 - end} lladdr 02:00:00:00:01:0${3 - end} dev netem0 nud permanent
ethtool -K netem0 tso off gso off >/dev/null`;

/**
 * Boots user-mode-linux, whose kernel has netem, as a bridge on a second cable between an exposed testbed's two hosts.
 * It is reached by SSH through the first host, and ends with the testbed. Returns the three hosts' inventory entries.
 */
export async function middleBox({ testbed, folder, hosts, sshConfig, knownHosts, identityFile }) {
  const [first, second] = testbed.pairs[0].hosts;
  const shell = (host, script) => runCommand(host, ["sh", "-ec", script]);
  writeFileSync(join(folder, "box-key"), readFileSync(identityFile), { mode: 0o600 });
  const publicKey = await runCommand(first, ["ssh-keygen", "-y", "-f", identityFile]);
  writeFileSync(join(folder, "box-key.pub"), `${publicKey}\n`);
  writeFileSync(join(folder, "init"), init(folder), { mode: 0o755 });

  const taps = ["box0", "wan1", "wan2"];
  await shell(first, taps.map((tap) => `ip tuntap add ${tap} mode tap vnet_hdr; ip link set ${tap} up`).join("\n"));
  const cards = taps.map((tap, at) => `vec${at}:transport=tap,ifname=${tap},depth=128`);
  const boot = `mem=256M rootfstype=hostfs ro quiet con=null con0=null,fd:1 ssl=null init=${folder}/init`.split(" ");
  // Each of its system calls goes from one process to another, which is several times quicker on one core.
  const core = /Cpus_allowed_list:.*?(\d+)$/m.exec(readFileSync("/proc/self/status", "utf8"))[1];
  const [source, preload] = [fileURLToPath(new URL("whole-xstate.c", import.meta.url)), join(folder, "xstate.so")];
  await runCommand(first, ["gcc", "-O2", "-shared", "-fPIC", "-Wl,-z,now", "-o", preload, source]);
  const pinned = ["taskset", "-c", core, "env", "TMPDIR=/dev/shm", `LD_PRELOAD=${preload}`];
  const kernel = await first.spawn([...pinned, "linux.uml", ...boot, ...cards]);
  const heard = [];
  while (!heard.at(-1)?.includes("box is up")) {
    heard.push(await bounded(kernel.readLine(), "Booting user-mode-linux", 60));
    if (heard.at(-1) === undefined) throw new Error(`${heard.join("\n")}\n${(await kernel.exited).stderr}`);
  }
  await shell(
    first,
    `ip address add 10.77.2.1/24 dev box0; ethtool -K box0 tso off; ip link set wan1 down; ip link set wan2 netns ${hostName(0, 1)}`,
  );
  await Promise.all([shell(first, cable(1)), shell(second, cable(2))]);

  appendFileSync(knownHosts, `${BOX_ADDRESS} ${publicKey}\n`);
  const login = `User root\nIdentityFile ${identityFile}\nUserKnownHostsFile ${knownHosts}`;
  appendFileSync(sshConfig, `Host box\nHostName ${BOX_ADDRESS}\nProxyJump ${hostName(0, 0)}\n${login}\n`);
  const ends = Object.entries(hosts).map(([name, host]) => [name, { ...host, dataInterface: "netem0" }]);
  return { ...Object.fromEntries(ends), box: { ssh: "box", sshConfig } };
}
