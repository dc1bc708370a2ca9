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

/** Few paths on Earth are longer. */
const LONGEST_RTT_MS = 400;
/** With no loss, a call takes from half a round trip to this many, in slow start. */
const MOST_LOSSLESS_ROUND_TRIPS = 3;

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
  // The intervals hold on links like the campaign's, which are mostly short and all lossy. A long, clean one can give
  // the same time, so they are widened to take it in.
  return times.map((seconds, row) => {
    const [rtt, loss, ms] = [rttMs(row), lossPercent(row), 1000 * seconds];
    return {
      seconds,
      rttMs: { ...rtt, high: Math.max(rtt.high, Math.min(2 * ms, LONGEST_RTT_MS)) },
      lossPercent: { ...loss, low: ms <= MOST_LOSSLESS_ROUND_TRIPS * LONGEST_RTT_MS ? 0 : loss.low },
    };
  });
}
