import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { EmulatorFault, type Counters, type Emulator } from "../../drivers/emulator/emulator.ts";
import type { Ends } from "../../drivers/mpi/endpoint.ts";
import { Job } from "../../drivers/mpi/job.ts";
import type { Launcher } from "../../drivers/mpi/launcher.ts";
import type { InterfaceCounts } from "../../drivers/mpi/rank-reports.ts";
import { forgetTcpMetrics } from "../../drivers/mpi/tcp-metrics.ts";
import type { Switches } from "../../drivers/snmp/switches.ts";
import type { Observation } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import type { Reading } from "../records/reading.ts";
import type { Lane } from "./testbed.ts";
import { WORKLOADS, type LiveObservation, type LiveWorkload } from "./workloads/workloads.ts";

/** Two prepared hosts and what lies between them. */
export interface LivePath {
  readonly link: string;
  readonly ends: Ends;
  readonly launcher: Launcher;
  /** A real WAN has none. */
  readonly emulator: Emulator | undefined;
  readonly switches?: Switches | undefined;
  readonly baseRttMs: number;
  readonly sleepingRanks: boolean;
}

const START_SECONDS = 60;
const LEAD_SECONDS = 0.03;
const DRAIN_TRIES = 3;

type CountsAtEnds = readonly [InterfaceCounts, InterfaceCounts];

/** Reads both data interfaces when no packet is in flight, since one that is would count as lost. */
async function drainedCounts(job: Job, rttMs: number): Promise<CountsAtEnds | undefined> {
  const read = async (): Promise<CountsAtEnds | undefined> => {
    const ranks = await job.ask("count", "counts");
    const [first, second] = [ranks[0]!.interface, ranks.at(-1)!.interface];
    return first && second && [first, second];
  };
  let counts = await read();
  for (let tries = 0; counts && tries < DRAIN_TRIES; tries++) {
    const earlier = counts;
    await sleep(0.55 * rttMs + 2, undefined, { signal: job.signal });
    counts = await read();
    if (counts?.every(({ sentPackets }, end) => sentPackets === earlier[end]!.sentPackets)) break;
  }
  return counts;
}

function trafficBetween(before: CountsAtEnds, after: CountsAtEnds): Reading["traffic"] {
  const from = (sender: 0 | 1, receiver: 0 | 1) => ({
    sentPackets: after[sender].sentPackets - before[sender].sentPackets,
    receivedPackets: after[receiver].receivedPackets - before[receiver].receivedPackets,
    sentBytes: after[sender].sentBytes - before[sender].sentBytes,
  });
  return { forward: from(0, 1), reverse: from(1, 0) };
}

const growth = (before: Counters = {}, after: Counters = {}): Counters =>
  Object.fromEntries(Object.entries(after).map(([name, count]) => [name, count - (before[name] ?? 0)]));

/** The steps of "Measuring a cell" in docs/method.md. */
async function observe(path: LivePath, cell: Cell, attempt: number, signal: AbortSignal): Promise<LiveObservation> {
  const { ends, emulator, switches, baseRttMs, sleepingRanks } = path;
  const { condition } = cell;
  const workload = cell.workload as LiveWorkload;
  const kind = WORKLOADS[workload.kind];
  const addedRttMs = Math.max(0, (condition?.rttMs ?? 0) - baseRttMs);
  await emulator?.setDelay({ addedRttMs, rateMbps: condition?.rateMbps, jitterMs: condition?.jitterMs });
  const tcpMetrics = await forgetTcpMetrics(ends, signal);

  // A fresh job, because a reused connection carries the last cell's window and RTT estimate.
  const startSeconds = START_SECONDS + (20 * addedRttMs) / 1000;
  const { congestionControl, budgetSeconds } = workload;
  const lifetimeSeconds = 3 * startSeconds + budgetSeconds;
  await using job = new Job(ends, {
    pairs: kind.pairs(workload),
    congestionControl,
    startsUnpaced: workload.kind === "site-pair",
    sleepingRanks,
    lifetimeSeconds,
    signal,
  });
  const rttSamplesMs = (await job.start(path.launcher, startSeconds)).flatMap((ready) => ready.rttSamplesMs);
  const rttMs = Math.min(...rttSamplesMs) + 4 * (condition?.jitterMs ?? 0);

  const countsBefore = await drainedCounts(job, rttMs);
  const switchGrowth = await switches?.mark();
  const readEmulator = () => Promise.all([emulator?.snapshot(), emulator?.counters()]);
  try {
    await emulator?.setLoss(condition?.loss);
    const [settings, counters] = await readEmulator();
    // If the last attempt started late, more notice may be what it needed.
    const result = await kind.drive(workload, job, LEAD_SECONDS * Math.min(attempt, 4) ** 2);
    const countsAfter = await drainedCounts(job, rttMs);
    const traffic = countsBefore && countsAfter && trafficBetween(countsBefore, countsAfter);
    const crossedPackets = traffic ? traffic.forward.receivedPackets + traffic.reverse.receivedPackets : 0;
    const [settingsAfter, countersAfter] = await readEmulator();
    const applied = condition && emulator?.appliedLossPercent?.(condition.loss.percent);
    const reading: Reading = {
      rttSamplesMs,
      baseRttMs,
      appliedLossPercent: applied === condition?.loss.percent ? undefined : applied,
      traffic,
      tcpMetrics,
      emulatorCounters: growth(counters, countersAfter),
      switchCounters: await switchGrowth?.(crossedPackets, signal),
      settingsChanged: !isDeepStrictEqual(settings, settingsAfter),
    };
    return { ...result, reading } as LiveObservation;
  } finally {
    // Before the job ends, so that its last packets get through; and the next cell connects with loss off.
    await emulator?.setLoss(undefined);
  }
}

export function liveLane(path: LivePath): Lane {
  let failedLast = false;
  async function tryCell(cell: Cell, attempt: number, signal: AbortSignal): Promise<LiveObservation> {
    // What failed may have been switching loss off.
    if (failedLast) await path.emulator?.setLoss(undefined);
    return observe(path, cell, attempt, signal);
  }
  return {
    link: path.link,
    async measure(cell, attempt, signal) {
      const [startedAt, began] = [new Date().toISOString(), performance.now()];
      const observation = await tryCell(cell, attempt, signal).catch((thrown: Error): Observation => {
        const error = thrown.name === "SuppressedError" ? ((thrown as SuppressedError).suppressed as Error) : thrown;
        if (error instanceof EmulatorFault) throw error;
        signal.throwIfAborted();
        return { kind: "failed", error: error.message };
      });
      failedLast = observation.kind === "failed";
      return { link: path.link, startedAt, wallSeconds: Math.round(performance.now() - began) / 1000, observation };
    },
  };
}
