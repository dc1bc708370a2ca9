import { tapName } from "../emulator/delay-line/messages.ts";
import { quote } from "../host/quote.ts";
import { CONTROL_INTERFACE, controlAddress, DATA_INTERFACE, dataAddress, ENDS, hostName, type End } from "./layout.ts";

/** A full queue in front of the delay line would look like loss. Linux 7.3 refuses a longer one. */
export const TAP_QUEUE_PACKETS = 32_767;

const hardwareAddress = (end: End): string => `02:00:00:00:00:0${end + 1}`;

/** `ip` names a failed line only by its number, so a failure lists the lines. */
function ipBatch(lines: readonly string[]): string {
  const print = quote("printf", "%s\\n", ...lines);
  return `${print} | ip -batch - || { ${print} | cat -n >&2; exit 1; }`;
}

/** Without ARP and IPv6, the only packets on the data link are the workload's, so its drops follow the seed. */
function hostScript(pair: number, end: End, mtu: number): string {
  const peer = end === 0 ? 1 : 0;
  return [
    "[ ! -d /proc/sys/net/ipv6 ] || echo 1 >/proc/sys/net/ipv6/conf/all/disable_ipv6",
    "echo 1 >/proc/sys/net/ipv4/tcp_no_metrics_save",
    ipBatch([
      "link set lo up",
      `link set ${tapName(pair, end)} name ${DATA_INTERFACE} address ${hardwareAddress(end)} mtu ${mtu}`,
      `link set ${DATA_INTERFACE} txqueuelen ${TAP_QUEUE_PACKETS} up`,
      `address add ${dataAddress(end)}/24 dev ${DATA_INTERFACE}`,
      `neighbour add ${dataAddress(peer)} lladdr ${hardwareAddress(peer)} dev ${DATA_INTERFACE} nud permanent`,
      `link set ${CONTROL_INTERFACE} up`,
      `address add ${controlAddress(end)}/24 dev ${CONTROL_INTERFACE}`,
    ]),
  ].join("\n");
}

/** The shell commands that make one pair of hosts, given the delay line's TAP devices. */
export function pairScript(pair: number, mtu: number): string {
  const [first, second] = [hostName(pair, 0), hostName(pair, 1)];
  return [
    ipBatch([
      ...ENDS.map((end) => `netns add ${hostName(pair, end)}`),
      ...ENDS.map((end) => `link set ${tapName(pair, end)} netns ${hostName(pair, end)}`),
      `link add ${CONTROL_INTERFACE} netns ${first} type veth peer name ${CONTROL_INTERFACE} netns ${second}`,
    ]),
    ...ENDS.map((end) =>
      quote("nsenter", `--net=/run/netns/${hostName(pair, end)}`, "sh", "-ec", hostScript(pair, end, mtu)),
    ),
  ].join("\n");
}
