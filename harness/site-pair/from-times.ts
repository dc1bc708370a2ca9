import { memberEstimates } from "../../estimators/link/fused-estimator.ts";
import { median } from "../../estimators/linalg/statistics.ts";
import { estimateEachTime, type TimeEstimate, type TimeModel } from "../../estimators/link/time-model.ts";
import type { Interval } from "../../estimators/link/trace.ts";
import { digits, type Estimate } from "./estimate.ts";

/** Times from one link share that link's error, so many of them give the median answer but no narrower an interval. */
export function estimateFromTimes(
  model: TimeModel,
  times: readonly number[],
  messageBytes?: number,
): Estimate & { times: TimeEstimate[] } {
  const each = estimateEachTime(model, times);
  const middle = (target: "rttMs" | "lossPercent"): Interval => {
    const of = (end: keyof Interval): number => median(each.map((estimate) => estimate[target][end]));
    return { value: of("value"), low: of("low"), high: of("high") };
  };
  const row = { seconds: Math.min(median(times), model.mostSeconds) };
  const beyond = times.filter((seconds) => seconds > model.mostSeconds).length;
  const notes = [
    `These are the paper's estimators, which take each time for one MPI_Sendrecv of ${model.messageBytes} bytes, ` +
      "in seconds. A time can't tell delay from loss; `mpiwan estimate HOST_A HOST_B` can.",
  ];
  if (messageBytes !== undefined && messageBytes !== model.messageBytes)
    notes.push(`These messages have ${messageBytes} bytes, so the intervals may not hold.`);
  if (beyond > 0)
    notes.push(`${beyond} of the times are past the longest that they learnt from, ${digits(model.mostSeconds)} s.`);
  return {
    rttMs: middle("rttMs"),
    lossPercent: middle("lossPercent"),
    basis: "execution times",
    members: {
      rttMs: memberEstimates(model.rttMs, row),
      lossPercent: memberEstimates(model.lossPercent, row),
    },
    notes,
    times: each,
  };
}
