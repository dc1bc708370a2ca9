import { DIRECTIONS, LOSS_DISTRIBUTIONS, lossPercentIn } from "../../drivers/emulator/condition.ts";
import type { Attempt, Observation } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import type { Reading } from "../records/reading.ts";
import { repeatsOf } from "../records/sendrecv.ts";
import { cellResults, type Run } from "./read-run.ts";

/** One repeat, under the names of the exported columns. What a run does not know is undefined. */
export interface RepeatRow {
  readonly distribution: string | undefined;
  readonly rtt_ms: number | undefined;
  readonly loss_percent: number | undefined;
  readonly message_bytes: number | undefined;
  readonly repeat: number;
  readonly seconds: number;
  readonly rank0_seconds: number | undefined;
  readonly rank1_seconds: number | undefined;
  readonly censored: boolean;
  readonly measured_rtt_ms: number | undefined;
  readonly measured_loss_percent: number | undefined;
  readonly congestion_control: string | undefined;
  readonly loss_direction: string | undefined;
  readonly rate_mbps: number | undefined;
  readonly jitter_ms: number | undefined;
  readonly replicate: number;
  readonly cell: string;
  readonly link: string;
}

/** Queueing only ever adds to a round trip, so the least is the path's. */
export const measuredRttMs = (reading: Reading): number => Math.min(...reading.rttSamplesMs);

/** Over the directions that the cell impairs, or over both if it impairs none. */
export function measuredLossPercent(cell: Cell, { traffic }: Reading): number | undefined {
  if (!traffic) return undefined;
  const lossy = DIRECTIONS.filter((direction) => lossPercentIn(cell.condition?.loss, direction) > 0);
  const counted = (lossy.length > 0 ? lossy : DIRECTIONS).map((direction) => traffic[direction]);
  const sent = counted.reduce((sum, { sentPackets }) => sum + sentPackets, 0);
  const lost = counted.reduce((sum, each) => sum + Math.max(0, each.sentPackets - each.receivedPackets), 0);
  return sent === 0 ? undefined : Number(((100 * lost) / sent).toPrecision(6));
}

interface Times {
  readonly seconds: number;
  readonly censored: boolean;
  readonly rankSeconds?: readonly [number, number];
}

function timesOf(observation: Observation): readonly Times[] {
  if (observation.kind === "sendrecv") return repeatsOf(observation.ranks);
  return observation.kind === "imported" ? observation.repeats : [];
}

function rowsOf(cell: Cell, { observation, link }: Attempt): RepeatRow[] {
  const { condition, workload } = cell;
  const live = observation.kind === "sendrecv" ? observation : undefined;
  const rttMs = live && measuredRttMs(live.reading);
  const lossPercent = live && measuredLossPercent(cell, live.reading);
  return timesOf(observation).map((times, index) => ({
    distribution: condition?.loss.distribution,
    rtt_ms: condition?.rttMs,
    loss_percent: condition?.loss.percent,
    message_bytes: "messageBytes" in workload ? workload.messageBytes : undefined,
    repeat: index + 1,
    seconds: times.seconds,
    rank0_seconds: times.rankSeconds?.[0],
    rank1_seconds: times.rankSeconds?.[1],
    censored: times.censored,
    measured_rtt_ms: rttMs,
    measured_loss_percent: lossPercent,
    congestion_control: live?.ranks[0].tcpAfter[0]?.congestionControl,
    loss_direction: condition?.loss.direction,
    rate_mbps: condition?.rateMbps,
    jitter_ms: condition?.jitterMs,
    replicate: cell.replicate,
    cell: cell.id,
    link,
  }));
}

const sortKey = ({ condition, workload, replicate }: Cell): number[] => [
  condition ? LOSS_DISTRIBUTIONS.indexOf(condition.loss.distribution) : -1,
  condition?.loss.percent ?? 0,
  condition?.rttMs ?? 0,
  ("messageBytes" in workload && workload.messageBytes) || 0,
  replicate,
];

/** The paper's order: by distribution, then loss rate, then RTT. It does not depend on when a cell was measured. */
export function inPaperOrder<T extends { readonly cell: Cell }>(results: readonly T[]): T[] {
  return results
    .map((result) => ({ result, key: sortKey(result.cell) }))
    .sort((a, b) => {
      const difference = a.key.map((value, index) => value - b.key[index]!).find((each) => each !== 0);
      return difference ?? (a.result.cell.id < b.result.cell.id ? -1 : 1);
    })
    .map(({ result }) => result);
}

/** One row for each started repeat of each valid cell. */
export const repeatRows = (run: Run): RepeatRow[] =>
  inPaperOrder(cellResults(run)).flatMap(({ cell, valid }) => (valid ? rowsOf(cell, valid) : []));
