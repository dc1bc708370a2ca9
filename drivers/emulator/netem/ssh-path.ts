import { runCommand } from "../../host/run-command.ts";
import type { Ingress } from "../device.ts";
import { EmulatorFault } from "../emulator.ts";

/** Prints the interfaces that hold this session's address or route its answers, and all that lie beneath those. */
const SESSION_INTERFACES = `
PATH=$PATH:/usr/sbin:/sbin
beneath() { echo "$1"; for lower in /sys/class/net/"$1"/lower_*; do [ ! -e "$lower" ] || beneath "\${lower##*/lower_}"; done; }
set -- $SSH_CONNECTION
case $1 in *[.:]*) ;; *) exit 0 ;; esac
for name in $(ip -o address show to "\${3%%%*}" | awk '{ print $2 }') \\
  $(ip -o route get "\${1%%%*}" from "\${3%%%*}" 2>/dev/null | sed -n 's/.* dev \\([^ ]*\\).*/\\1/p'); do beneath "$name"; done`;

/** Loss on the path of the session that sets it could lock everyone out of the host. */
export async function refuseSshPath({ host, interface: name }: Ingress): Promise<void> {
  const used = (await runCommand(host, ["sh", "-c", SESSION_INTERFACES])).split("\n");
  if (!used.includes(name)) return;
  throw new EmulatorFault(
    `${host.name}: netem won't impair the path through ${name}, because this SSH session uses it. ` +
      "Reach the host by an address on another interface.",
  );
}
