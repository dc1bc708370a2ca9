import { fitFused, type FusedEstimator, memberEstimates } from "../../estimators/link/fused-estimator.ts";
import { median } from "../../estimators/link/round-trip.ts";
import type { Interval } from "../../estimators/link/trace.ts";
import { extent } from "../../estimators/linalg/statistics.ts";
import { predictPipeline } from "../../estimators/regression/pipeline.ts";
import { groupNumbers } from "../../estimators/validation/folds.ts";
import { shippedPath } from "../records/shipped.ts";
import { readRun } from "../store/read-run.ts";
import { repeatRows } from "../store/rows.ts";
import { digits, type Estimate } from "./estimate.ts";

/** The paper's estimators: RTT and loss from one execution time, learnt from the shipped run of its campaign. */
export interface PaperEstimators {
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

let fitted: PaperEstimators | undefined;

export function paperEstimators(): PaperEstimators {
  if (fitted) return fitted;
  const rows = repeatRows(readRun(shippedPath("runs/paper")));
  const seconds = rows.map((row) => row.seconds);
  const columns = { seconds, rttMs: rows.map((row) => row.rtt_ms!), lossPercent: rows.map((row) => row.loss_percent!) };
  const options = { features: ["seconds"], intervals: true, groups: groupNumbers(rows.map(({ cell }) => cell)) };
  return (fitted = {
    rttMs: fitFused(columns, { ...options, target: "rttMs" }),
    lossPercent: fitFused(columns, { ...options, target: "lossPercent" }),
    messageBytes: rows[0]!.message_bytes!,
    mostSeconds: extent(seconds).most,
  });
}

/** GPR-F's estimate from each time by itself. */
export function estimateEachTime(times: readonly number[]): TimeEstimate[] {
  const estimators = paperEstimators();
  const columns = { seconds: times.map((seconds) => Math.min(seconds, estimators.mostSeconds)) };
  const predict = (target: "rttMs" | "lossPercent"): ((row: number) => Interval) => {
    const { value, low, high } = predictPipeline(estimators[target].gprFused, columns);
    const possible = (values: Float64Array | undefined, row: number): number => Math.max(0, values![row]!);
    return (row) => ({ value: possible(value, row), low: possible(low, row), high: possible(high, row) });
  };
  const [rttMs, lossPercent] = [predict("rttMs"), predict("lossPercent")];
  return times.map((seconds, row) => ({ seconds, rttMs: rttMs(row), lossPercent: lossPercent(row) }));
}

/** Times from one link share that link's error, so many of them give the median answer but no narrower an interval. */
export function estimateFromTimes(
  times: readonly number[],
  messageBytes?: number,
): Estimate & { times: TimeEstimate[] } {
  const estimators = paperEstimators();
  const each = estimateEachTime(times);
  const middle = (target: "rttMs" | "lossPercent"): Interval => {
    const of = (end: keyof Interval): number => median(each.map((estimate) => estimate[target][end]));
    return { value: of("value"), low: of("low"), high: of("high") };
  };
  const row = { seconds: Math.min(median(times), estimators.mostSeconds) };
  const beyond = times.filter((seconds) => seconds > estimators.mostSeconds).length;
  const notes = [
    `These are the paper's estimators, which take each time for one MPI_Sendrecv of ${estimators.messageBytes} bytes, ` +
      "in seconds. A time can't tell delay from loss; `mpiwan estimate HOST_A HOST_B` can.",
  ];
  if (messageBytes !== undefined && messageBytes !== estimators.messageBytes)
    notes.push(`These messages have ${messageBytes} bytes, so the intervals may not hold.`);
  if (beyond > 0)
    notes.push(
      `${beyond} of the times are past the longest that they learnt from, ${digits(estimators.mostSeconds)} s.`,
    );
  return {
    rttMs: middle("rttMs"),
    lossPercent: middle("lossPercent"),
    basis: "execution times",
    members: {
      rttMs: memberEstimates(estimators.rttMs, row),
      lossPercent: memberEstimates(estimators.lossPercent, row),
    },
    notes,
    times: each,
  };
}
