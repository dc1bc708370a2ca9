import { DIRECTIONS, LOSS_DISTRIBUTIONS, lossPercentIn } from "../../drivers/emulator/condition.ts";
import type { Attempt, Observation } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import type { TimeKind } from "../records/imported.ts";
import { InputError } from "../records/input-error.ts";
import type { Reading } from "../records/reading.ts";
import { repeatsOf } from "../records/sendrecv.ts";
import { cellResults, type Run } from "./read-run.ts";

/** What a cell asked for, under the names of the exported columns. What a run does not know is undefined. */
export interface Setting {
  readonly distribution: string | undefined;
  readonly rtt_ms: number | undefined;
  readonly loss_percent: number | undefined;
  readonly message_bytes: number | undefined;
  readonly congestion_control: string | undefined;
  readonly loss_direction: string | undefined;
  readonly rate_mbps: number | undefined;
  readonly jitter_ms: number | undefined;
}

/** What an attempt found its link to be. */
export interface Measured {
  readonly measured_rtt_ms: number | undefined;
  readonly measured_loss_percent: number | undefined;
  readonly congestion_control: string | undefined;
}

export interface RepeatRow extends Setting, Measured {
  readonly repeat: number;
  readonly seconds: number;
  readonly rank0_seconds: number | undefined;
  readonly rank1_seconds: number | undefined;
  readonly censored: boolean;
  readonly time_kind: TimeKind;
  readonly replicate: number;
  readonly cell: string;
  readonly link: string;
}

export function settingOf({ condition, workload }: Cell): Setting {
  const stated = workload.kind === "imported" ? workload : undefined;
  return {
    distribution: condition?.loss.distribution ?? stated?.distribution,
    rtt_ms: condition?.rttMs ?? stated?.rttMs,
    loss_percent: condition?.loss.percent ?? stated?.lossPercent,
    message_bytes: "messageBytes" in workload ? workload.messageBytes : undefined,
    congestion_control: workload.congestionControl,
    loss_direction: condition?.loss.direction ?? stated?.lossDirection,
    rate_mbps: condition?.rateMbps ?? stated?.rateMbps,
    jitter_ms: condition?.jitterMs ?? stated?.jitterMs,
  };
}

/** Such as "poisson, 1 % loss, 93 ms, 32768 B, cubic". */
export function describeSetting(setting: Partial<Setting>): string {
  const { distribution, loss_percent, loss_direction, rtt_ms, jitter_ms, rate_mbps, message_bytes } = setting;
  const amount = (value: number | undefined, unit: string): string => (value === undefined ? "" : `${value} ${unit}`);
  const parts = [
    distribution,
    amount(loss_percent, "% loss"),
    loss_direction === "both" ? "" : loss_direction,
    amount(rtt_ms, "ms"),
    amount(jitter_ms, "ms jitter"),
    amount(rate_mbps, "Mb/s"),
    amount(message_bytes, "B"),
    setting.congestion_control,
  ];
  return parts.filter(Boolean).join(", ") || "all cells";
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

export function measuredOf(cell: Cell, observation: Observation | undefined): Measured {
  const live = observation && "reading" in observation ? observation : undefined;
  const imported = observation?.kind === "imported" ? observation : undefined;
  const inForce =
    live?.kind === "site-pair" ? live.trace.congestionControl[0] : live?.ranks[0]?.tcpAfter[0]?.congestionControl;
  return {
    measured_rtt_ms: live ? measuredRttMs(live.reading) : imported?.measuredRttMs,
    measured_loss_percent: live ? measuredLossPercent(cell, live.reading) : imported?.measuredLossPercent,
    congestion_control: inForce ?? cell.workload.congestionControl,
  };
}

/** The cell's setting, with the loss rate that was in force where a device could only come near the request. */
export function appliedSetting(cell: Cell, observation: Observation | undefined): Setting {
  const applied = observation && "reading" in observation ? observation.reading.appliedLossPercent : undefined;
  return applied === undefined ? settingOf(cell) : { ...settingOf(cell), loss_percent: applied };
}

export interface Times {
  readonly seconds: number;
  readonly censored: boolean;
  readonly rankSeconds?: readonly [number, number] | undefined;
}

export function timesOf(observation: Observation): readonly Times[] {
  if (observation.kind === "sendrecv") return repeatsOf(observation.ranks);
  return observation.kind === "imported" ? observation.repeats : [];
}

export const timeKindOf = ({ workload }: Cell): TimeKind => (workload.kind === "imported" ? workload.timeKind : "call");

function rowsOf(cell: Cell, { observation, link }: Attempt): RepeatRow[] {
  const setting = appliedSetting(cell, observation);
  const measured = measuredOf(cell, observation);
  return timesOf(observation).map((times, index) => ({
    distribution: setting.distribution,
    rtt_ms: setting.rtt_ms,
    loss_percent: setting.loss_percent,
    message_bytes: setting.message_bytes,
    repeat: index + 1,
    seconds: times.seconds,
    rank0_seconds: times.rankSeconds?.[0],
    rank1_seconds: times.rankSeconds?.[1],
    censored: times.censored,
    measured_rtt_ms: measured.measured_rtt_ms,
    measured_loss_percent: measured.measured_loss_percent,
    congestion_control: measured.congestion_control,
    loss_direction: setting.loss_direction,
    rate_mbps: setting.rate_mbps,
    jitter_ms: setting.jitter_ms,
    time_kind: timeKindOf(cell),
    replicate: cell.replicate,
    cell: cell.id,
    link,
  }));
}

function sortKey(cell: Cell): (number | string)[] {
  const setting = settingOf(cell);
  const { distribution = "", loss_percent = 0, rtt_ms = 0, message_bytes = 0 } = setting;
  const law = (LOSS_DISTRIBUTIONS as readonly string[]).indexOf(distribution);
  return [law, distribution, loss_percent, rtt_ms, message_bytes, describeSetting(setting), cell.replicate, cell.id];
}

/** The paper's order: by distribution, then loss rate, then RTT. It does not depend on when a cell was measured. */
export function inPaperOrder<T extends { readonly cell: Cell }>(results: readonly T[]): T[] {
  return results
    .map((result) => ({ result, key: sortKey(result.cell) }))
    .sort((a, b) => {
      const at = a.key.findIndex((value, index) => value !== b.key[index]);
      return at < 0 ? 0 : a.key[at]! < b.key[at]! ? -1 : 1;
    })
    .map(({ result }) => result);
}

/** One row for each started repeat of each valid cell. */
export const repeatRows = (run: Run): RepeatRow[] =>
  inPaperOrder(cellResults(run)).flatMap(({ cell, valid }) => (valid ? rowsOf(cell, valid) : []));

/** Refuses a run whose workload times no MPI_Sendrecv calls. `job` completes "so it can't be …". */
export function requireRepeats({ folder, manifest }: Run, job: string): void {
  const kind = manifest.cells[0]?.workload.kind;
  if (kind !== "site-pair" && kind !== "bulk") return;
  const use = kind === "bulk" ? "`mpiwan throughput` reads it" : "`mpiwan estimate --from` reads it";
  throw new InputError(
    `${folder} is a ${kind} run, which has no MPI_Sendrecv repeats, so it can't be ${job}. ` +
      `${use}, and \`mpiwan export --per cell\` lists its cells.`,
  );
}
