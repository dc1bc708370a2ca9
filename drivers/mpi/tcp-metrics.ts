import { CommandFailed, runCommand } from "../host/run-command.ts";
import type { Endpoint, Ends } from "./endpoint.ts";

export type TcpMetrics = "disabled" | "flushed" | "kept";

// A prefix, because flushing one exact address fails when it has no entry yet.
const FLUSH = 'PATH=$PATH:/usr/sbin:/sbin; [ "$(id -u)" = 0 ] && ip tcp_metrics flush "$0/31"';

async function forget({ host, facts }: Endpoint, peer: Endpoint, signal: AbortSignal): Promise<TcpMetrics> {
  if (facts.tcp["tcp_no_metrics_save"] === "1") return "disabled";
  try {
    await runCommand(host, ["sh", "-c", FLUSH, peer.facts.dataAddress], { signal });
    return "flushed";
  } catch (error) {
    if (error instanceof CommandFailed && error.exit.code !== undefined) return "kept";
    throw error;
  }
}

/** Linux starts a new connection from the last one's RTT and window. Makes both hosts forget them, if it may. */
export async function forgetTcpMetrics([first, second]: Ends, signal: AbortSignal): Promise<TcpMetrics> {
  const states = await Promise.all([forget(first, second, signal), forget(second, first, signal)]);
  return (["kept", "flushed"] as const).find((state) => states.includes(state)) ?? "disabled";
}
