import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { bounded, CommandFailed, runCommand } from "../host/run-command.ts";
import type { Endpoint } from "./endpoint.ts";
import { probeCommand } from "./launcher-shell.ts";

/** Long enough for the last packet to cross a link that has no added delay. */
const DRAIN_MS = 50;

/** Runs one of the probe's UDP senders on `from` while `to` listens. */
async function withListener(
  [from, to]: readonly [Endpoint, Endpoint],
  mode: "ping" | "train",
  [count, ...rest]: readonly [number, ...number[]],
  signal?: AbortSignal,
): Promise<{ sent: string; heard: string }> {
  await using listener = await to.host.spawn(probeCommand(to, "listen", to.facts.dataAddress, String(count)));
  const hear = async (): Promise<string> => {
    const line = await bounded(listener.readLine(), `${to.host.name}: listening for packets`, 30, signal);
    if (line === undefined) throw new CommandFailed(to.host, "the probe", await listener.exited);
    return line;
  };
  const { port } = z.object({ port: z.number() }).parse(JSON.parse(await hear()));
  const numbers = [port, count, ...rest].map(String);
  const command = probeCommand(from, mode, from.facts.dataAddress, to.facts.dataAddress, ...numbers);
  const sent = await runCommand(from.host, command, { signal, timeoutSeconds: 300, what: "the probe" });
  if (mode === "train") await sleep(DRAIN_MS);
  listener.write("\n");
  return { sent, heard: await hear() };
}

export interface Ping {
  readonly rttMs: number;
  /** The far clock on arrival less the near clock on leaving: the one-way delay plus the clocks' offset. */
  readonly outwardMs: number;
}

/** UDP round trips from the first endpoint's data interface to the second's. Throws if none comes back. */
export async function pingPath(
  ends: readonly [Endpoint, Endpoint],
  count: number,
  signal?: AbortSignal,
): Promise<Ping[]> {
  const { sent } = await withListener(ends, "ping", [count], signal);
  const trips = z.array(z.tuple([z.number(), z.number(), z.number()])).parse(JSON.parse(sent));
  if (trips.length === 0) {
    const [from, to] = ends.map(({ facts }) => `${facts.name} (${facts.dataAddress})`);
    throw new Error(`No UDP packet from ${from} was answered by ${to}. Check the cables, routes and firewalls.`);
  }
  return trips.map(([left, arrived, back]) => ({ rttMs: (back - left) * 1000, outwardMs: (arrived - left) * 1000 }));
}

export interface Train {
  readonly packets: number;
  readonly packetsPerSecond: number;
}

/** Sends numbered packets from the first endpoint to the second, and returns the numbers that did not arrive. */
export async function sendTrain(
  ends: readonly [Endpoint, Endpoint],
  train: Train,
  signal?: AbortSignal,
): Promise<number[]> {
  const { heard } = await withListener(ends, "train", [train.packets, train.packetsPerSecond], signal);
  return z.object({ missing: z.array(z.number()) }).parse(JSON.parse(heard)).missing;
}
