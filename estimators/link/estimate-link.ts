import { predictRow, type Row } from "../regression/pipeline.ts";
import { lossInterval } from "./drop-count.ts";
import { featuresOf } from "./features.ts";
import { type FusedEstimator, memberEstimates } from "./fused-estimator.ts";
import { LEARNT_DROPS, type LinkModel, type Setting } from "./link-model.ts";
import { hasFewDrops, type LossReading, readTrace, type TraceReading } from "./read-trace.ts";
import type { Interval, ProbeTrace } from "./trace.ts";

/** Where the model has not been, the count stands alone and its interval is stretched by this much, in logs. */
const UNFAMILIAR_STRETCH = 1.3;
/** A sample's extremes fall just inside the range that it was drawn from. */
const RANGE_SLACK = 1.03;

export type Unfamiliar = "congestion control" | "MPI" | "MTU" | "RTT" | "loss";

export interface LinkEstimate {
  readonly rttMs: Interval;
  readonly lossPercent: Interval;
  readonly reading: TraceReading;
  /** The ways in which this link lies outside the model's training. */
  readonly unfamiliar: readonly Unfamiliar[];
  /** By method; absent where the learners were not used. */
  readonly members: { readonly rttMs?: Record<string, number>; readonly lossPercent?: Record<string, number> };
}

const within = (value: number, { low, high }: Interval): number => Math.min(high, Math.max(low, value));

const holding = (interval: Interval, { low = Infinity, high = -Infinity }: Partial<Interval>): Interval => ({
  value: interval.value,
  low: Math.max(0, Math.min(interval.low, low)),
  high: Math.max(interval.high, high),
});

function findUnfamiliar(
  { covers }: LinkModel,
  trace: ProbeTrace,
  setting: Setting,
  reading: TraceReading,
): Unfamiliar[] {
  const outside: Record<Unfamiliar, boolean> = {
    "congestion control": trace.congestionControl.some((name) => !covers.congestionControls.includes(name)),
    MPI: setting.mpi !== undefined && !covers.mpis.includes(setting.mpi),
    MTU: setting.mtu !== undefined && !covers.mtus.includes(setting.mtu),
    RTT: reading.roundTrip.low > RANGE_SLACK * covers.mostRttMs,
    loss: lossInterval(reading.loss.count).low > RANGE_SLACK * covers.mostLossPercent,
  };
  return (Object.keys(outside) as Unfamiliar[]).filter((way) => outside[way]);
}

/** A small calibration may have had no lossy cell under one of its congestion controls. */
const knows = ({ gprFused }: FusedEstimator, row: Row): boolean =>
  gprFused.inputs.every((input) => !("labels" in input) || input.labels.includes(row[input.name] as string));

/** The count's interval, moved to another value and stretched in logs. With few drops it is an upper bound. */
export function lossAround(loss: LossReading, stretch = 1, learnt?: number): Interval {
  const counted = lossInterval(loss.count, loss.dispersion);
  if (hasFewDrops(loss)) return { value: counted.value, low: 0, high: Math.min(100, counted.high * stretch) };
  const value = within(learnt ?? counted.value, counted);
  const moved = (end: number): number => Math.min(100, value * (end / counted.value) ** stretch);
  // The learners know the calibration's laws of loss, and the count holds under any, so its interval is kept too.
  return holding({ value, low: moved(counted.low), high: moved(counted.high) }, counted);
}

/** Counts what the trace shows, and lets the model correct that, but never by more than the count's own margin. */
export function estimateLink(model: LinkModel, trace: ProbeTrace, setting: Setting, timingOnly: boolean): LinkEstimate {
  const reading = readTrace(trace, timingOnly);
  const { roundTrip, loss, queue, largePackets } = reading;
  const unfamiliar = findUnfamiliar(model, trace, setting, reading);
  const familiar = unfamiliar.length === 0;
  const row = featuresOf(trace, reading);

  const rttRow = featuresOf(trace, readTrace(trace, true));
  const learnsRtt = familiar && roundTrip.variation === "steady" && knows(model.rtt, rttRow);
  const learntRtt = learnsRtt ? predictRow(model.rtt.gprFused, rttRow) : { value: roundTrip.value };
  const rttMs = holding({ ...roundTrip, value: within(learntRtt.value, roundTrip) }, learntRtt);

  const estimator = model.loss[loss.source];
  const learnsLoss = familiar && loss.count.drops >= LEARNT_DROPS && knows(estimator, row);
  const counted = lossInterval(loss.count).value;
  const correction = learnsLoss ? predictRow(estimator.gprFused, row).value / counted : 1;
  const learntLoss = counted * correction ** estimator.trust;
  let lossPercent = lossAround(loss, estimator.stretch * (familiar ? 1 : UNFAMILIAR_STRETCH), learntLoss);
  if (queue) {
    const { low, high } = lossInterval(queue.otherwise, loss.dispersion);
    lossPercent = holding(lossPercent, queue.leftOut ? { high } : { low });
  }
  if (largePackets?.cause === "size") lossPercent = holding(lossPercent, { high: lossInterval(largePackets).high });

  const members = {
    ...(learnsRtt && { rttMs: memberEstimates(model.rtt, rttRow) }),
    ...(learnsLoss && { lossPercent: memberEstimates(estimator, row) }),
  };
  return { rttMs, lossPercent, reading, unfamiliar, members };
}
