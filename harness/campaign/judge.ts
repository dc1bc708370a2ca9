import type { Condition } from "../../drivers/emulator/condition.ts";
import type { Fault, Observation, Verdict } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import type { Reading } from "../records/reading.ts";
import { measuredRttMs } from "../store/rows.ts";
import { WORKLOADS } from "./workloads/workloads.ts";

const RTT_TOLERANCE_MS = 1;
/** A share, not a count or a maximum, which would reject long cells more often than short ones. */
const MAX_LATE_SHARE = 0.05;
/** A ping with its MPI, TCP, IP and Ethernet headers. */
const PING_BITS = 8 * 128;

function checkRtt({ rttMs, jitterMs = 0, rateMbps = Infinity }: Condition, reading: Reading): Fault[] {
  const measured = measuredRttMs(reading);
  const allowance = RTT_TOLERANCE_MS + 2 * jitterMs;
  const sendingMs = (2 * PING_BITS) / (rateMbps * 1000);
  if (measured >= rttMs - allowance && measured <= rttMs + allowance + sendingMs) return [];
  const cause = reading.baseRttMs > rttMs + allowance ? ` (the path alone has ${reading.baseRttMs.toFixed(2)} ms)` : "";
  return [{ check: "rtt", message: `asked for an RTT of ${rttMs} ms, measured ${measured.toFixed(2)} ms${cause}` }];
}

function checkLink({ settingsChanged, emulatorCounters, switchCounters = {} }: Reading): Fault[] {
  const faults: Fault[] = [];
  if (settingsChanged) faults.push({ check: "settings", message: "the emulator's settings changed during the cell" });
  const { packets = 0, latePackets = 0, overflowPackets = 0 } = emulatorCounters;
  if (latePackets > MAX_LATE_SHARE * packets) {
    faults.push({
      check: "overload",
      message: `the emulator sent ${latePackets} of ${packets} packets over 1 ms late`,
    });
  }
  if (overflowPackets > 0) {
    faults.push({ check: "overload", message: `the emulator had no room for ${overflowPackets} packets` });
  }
  for (const [port, counters] of Object.entries(switchCounters)) {
    const bad = Object.entries(counters).filter(([name, growth]) => /discards|errors/i.test(name) && growth > 0);
    for (const [name, growth] of bad) faults.push({ check: "switch", message: `${port} counted ${growth} ${name}` });
  }
  return faults;
}

/** Never looks at a cell's times or its own drop count: rejecting on those would trim the tails under study. */
export function judge({ condition, workload }: Cell, observation: Observation): Verdict {
  const faults: Fault[] = [];
  if (observation.kind === "failed") faults.push({ check: "failed", message: observation.error });
  else if (observation.kind !== "imported" && workload.kind !== "imported") {
    if (condition) faults.push(...checkRtt(condition, observation.reading));
    faults.push(...checkLink(observation.reading), ...WORKLOADS[workload.kind].faults(workload, observation));
  }
  return { valid: faults.length === 0, faults };
}
