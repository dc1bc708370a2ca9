import { extent, quantileOfSorted } from "../linalg/statistics.ts";
import type { Columns } from "../regression/encoding.ts";
import { DataError } from "../regression/learner.ts";
import type { Row } from "../regression/pipeline.ts";
import { lossInterval } from "./drop-count.ts";
import { featuresOf, LOG_FEATURES, LOSS_FEATURES, RTT_FEATURES } from "./features.ts";
import { fitFused, type FusedEstimator, heldOutCorrections } from "./fused-estimator.ts";
import { readTrace, type TraceReading } from "./read-trace.ts";
import type { ProbeTrace } from "./trace.ts";

/** With fewer drops, a count's own noise is all that there would be to learn. */
export const LEARNT_DROPS = 20;
const LEAST_LINKS = 20;

/** The hosts of a probe. */
export interface Setting {
  /** The MPI stack without its version; undefined over plain sockets, which add nothing to the exchanges. */
  readonly mpi: string | undefined;
  readonly mtu: number | undefined;
}

/** A probe of a link whose condition is known. */
export interface Example extends Setting {
  readonly trace: ProbeTrace;
  readonly rttMs: number;
  readonly lossPercent: number;
}

export interface LossEstimator extends FusedEstimator {
  /** The share of the fuser's correction, from 0 to 1, that held-out links bore out. */
  readonly trust: number;
  /** What the count's interval must be stretched by, in logs, to have held 90 % of held-out links. At least 1. */
  readonly stretch: number;
}

/** Learns what is left between what a trace shows by counting and the truth. */
export interface LinkModel {
  readonly links: number;
  readonly covers: {
    readonly congestionControls: readonly string[];
    readonly mpis: readonly string[];
    readonly mtus: readonly number[];
    readonly mostRttMs: number;
    readonly mostLossPercent: number;
  };
  readonly rtt: FusedEstimator;
  readonly loss: { readonly counters: LossEstimator; readonly timing: LossEstimator };
}

interface Read {
  readonly example: Example;
  readonly reading: TraceReading;
}

function columnsOf(reads: readonly Read[], truth: (example: Example) => number, what: string): Columns {
  if (reads.length < LEAST_LINKS) throw new DataError(`expected at least ${LEAST_LINKS} ${what}, got ${reads.length}`);
  const rows = reads.map(({ example, reading }): Row => ({
    ...featuresOf(example.trace, reading),
    truth: truth(example),
  }));
  return Object.fromEntries(Object.keys(rows[0]!).map((name) => [name, rows.map((row) => row[name])])) as Columns;
}

/** The least-squares slope through the origin, less one standard error, kept from 0 to 1. */
function provenSlope(x: Float64Array, y: Float64Array): number {
  const dot = (a: Float64Array, b: Float64Array): number => a.reduce((sum, value, row) => sum + value * b[row]!, 0);
  const slope = dot(x, y) / dot(x, x);
  const standardError = Math.sqrt((dot(y, y) / dot(x, x) - slope ** 2) / (x.length - 1));
  return Math.min(1, Math.max(0, slope - standardError || 0));
}

function fitLoss(reads: readonly Read[]): LossEstimator {
  const lossy = reads.filter(
    ({ example, reading }) => example.lossPercent > 0 && reading.loss.count.drops >= LEARNT_DROPS && !reading.queue,
  );
  const columns = columnsOf(lossy, ({ lossPercent }) => lossPercent, `cells with ${LEARNT_DROPS} drops or more`);
  const log = [...LOG_FEATURES, "truth"];
  const estimator = fitFused(columns, { features: LOSS_FEATURES, target: "truth", offset: "counted_percent", log });
  const { needed, given } = heldOutCorrections(estimator, columns);
  const intervals = lossy.map(({ reading: { loss } }) => lossInterval(loss.count, loss.dispersion));
  const margins = intervals.map(({ low, high }) => Math.log(high / low));
  const inMargins = (values: Float64Array): Float64Array => values.map((value, row) => value / margins[row]!);
  const trust = provenSlope(inMargins(given), inMargins(needed));
  // Normalised conformal scores (Papadopoulos, Gammerman and Vovk 2008): each error over its own count's margin.
  const scores = Float64Array.from(intervals, ({ value, low, high }, row) => {
    const error = needed[row]! - trust * given[row]!;
    return error / Math.log((error > 0 ? high : low) / value) || 0;
  });
  const share = Math.min(1, 0.9 * (1 + 1 / scores.length));
  return { ...estimator, trust, stretch: Math.max(1, quantileOfSorted(scores.sort(), share)) };
}

export function fitLinkModel(examples: readonly Example[]): LinkModel {
  const read = (timingOnly: boolean): Read[] =>
    examples.map((example) => ({ example, reading: readTrace(example.trace, timingOnly) }));
  const [counted, timed] = [read(false), read(true)];
  const steady = timed.filter(({ reading }) => reading.roundTrip.variation === "steady");
  const rttColumns = columnsOf(steady, ({ rttMs }) => rttMs, "cells with a steady RTT");
  const distinct = <T>(pick: (example: Example) => T | undefined): T[] => [
    ...new Set(examples.flatMap((example) => pick(example) ?? [])),
  ];
  return {
    links: examples.length,
    covers: {
      congestionControls: distinct(({ trace }) => trace.congestionControl[0]).sort(),
      mpis: distinct(({ mpi }) => mpi),
      mtus: distinct(({ mtu }) => mtu),
      mostRttMs: extent(examples.map(({ rttMs }) => rttMs)).most,
      mostLossPercent: extent(examples.map(({ lossPercent }) => lossPercent)).most,
    },
    rtt: fitFused(rttColumns, {
      features: RTT_FEATURES,
      target: "truth",
      offset: "rtt_ms",
      log: LOG_FEATURES,
      intervals: true,
    }),
    loss: { counters: fitLoss(counted), timing: fitLoss(timed) },
  };
}
