import type { RankTrace } from "../../../drivers/mpi/trace.ts";
import type { Fault } from "../../records/attempt.ts";
import type { Reading } from "../../records/reading.ts";

/** A late start goes into a pair's first call by at most half. */
const MAX_LATE_START_SECONDS = 0.002;
/** For each turn on a CPU, so that a long cell is no likelier to fail than a short one. */
const MAX_CPU_WAIT_SECONDS = 0.001;

/** Whether each rank had a TCP connection with the right congestion control, and a CPU when it needed one. */
export function rankFaults(ranks: readonly RankTrace[], congestionControl: string | undefined): Fault[] {
  return ranks.flatMap(({ calls, runningSince, tcpAfter, cpuWaitSeconds, cpuTurns }, rank) => {
    const faults: Fault[] = [];
    const fault = (check: Fault["check"], what: string): number =>
      faults.push({ check, message: `rank ${rank} ${what}` });
    if (tcpAfter.length === 0) fault("path", "had no TCP connection to the other host");
    const other = tcpAfter.find((socket) => congestionControl && socket.congestionControl !== congestionControl);
    if (other) fault("congestion-control", `used ${other.congestionControl}, not ${congestionControl}`);
    const start = calls[0]?.[0] ?? runningSince ?? 0;
    if (start > MAX_LATE_START_SECONDS) fault("overload", `started ${(start * 1000).toFixed(1)} ms late`);
    if (cpuWaitSeconds > MAX_CPU_WAIT_SECONDS * Math.max(1, cpuTurns)) {
      fault("overload", `waited ${(cpuWaitSeconds * 1000).toFixed(1)} ms for a CPU over ${cpuTurns} turns`);
    }
    return faults;
  });
}

/** Whether the bytes that the ranks received each way did cross the data interfaces. */
export function payloadFaults({ traffic }: Reading, payloadBytes: { forward: number; reverse: number }): Fault[] {
  return (["forward", "reverse"] as const).flatMap((direction) => {
    const [carried, payload] = [traffic?.[direction].sentBytes ?? Infinity, payloadBytes[direction]];
    if (carried >= payload) return [];
    return { check: "path", message: `the data interface sent ${carried} of the ${payload} bytes ${direction}` };
  });
}
