import { extent } from "../linalg/statistics.ts";
import { predictPipeline } from "../regression/pipeline.ts";
import { groupNumbers } from "../validation/folds.ts";
import { fitFused, type FusedEstimator } from "./fused-estimator.ts";
import type { Interval } from "./trace.ts";

/** One MPI_Sendrecv on a link whose condition is known. */
export interface TimedCall {
  readonly seconds: number;
  readonly rttMs: number;
  readonly lossPercent: number;
  readonly cell: string;
}

/** The estimators of Rao et al. (2019): RTT and loss from one execution time. */
export interface TimeModel {
  readonly rttMs: FusedEstimator;
  readonly lossPercent: FusedEstimator;
  readonly messageBytes: number;
  readonly mostSeconds: number;
}

export interface TimeEstimate {
  readonly seconds: number;
  readonly rttMs: Interval;
  readonly lossPercent: Interval;
}

export function fitTimeModel(calls: readonly TimedCall[], messageBytes: number): TimeModel {
  const column = (name: "seconds" | "rttMs" | "lossPercent"): number[] => calls.map((call) => call[name]);
  const columns = { seconds: column("seconds"), rttMs: column("rttMs"), lossPercent: column("lossPercent") };
  const options = { features: ["seconds"], intervals: true, groups: groupNumbers(calls.map(({ cell }) => cell)) };
  return {
    rttMs: fitFused(columns, { ...options, target: "rttMs" }),
    lossPercent: fitFused(columns, { ...options, target: "lossPercent" }),
    messageBytes,
    mostSeconds: extent(columns.seconds).most,
  };
}

/** GPR-F's estimate from each time by itself. A time past the longest in training counts as that one. */
export function estimateEachTime(model: TimeModel, times: readonly number[]): TimeEstimate[] {
  const columns = { seconds: times.map((seconds) => Math.min(seconds, model.mostSeconds)) };
  const predict = (target: "rttMs" | "lossPercent"): ((row: number) => Interval) => {
    const { value, low = value, high = value } = predictPipeline(model[target].gprFused, columns);
    const possible = (values: Float64Array, row: number): number => Math.max(0, values[row]!);
    return (row) => ({ value: possible(value, row), low: possible(low, row), high: possible(high, row) });
  };
  const [rttMs, lossPercent] = [predict("rttMs"), predict("lossPercent")];
  return times.map((seconds, row) => ({ seconds, rttMs: rttMs(row), lossPercent: lossPercent(row) }));
}
