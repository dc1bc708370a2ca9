import type { CapacityReading } from "../../estimators/throughput/capacity.ts";
import { SHIPPED_ALGORITHMS } from "./model-file.ts";
import { predictThroughput, type ThroughputPrediction, type TransferOptions } from "./predict.ts";

type Interval = ThroughputPrediction["throughputMbps"];

/** Loopback can be timed as 0. */
const LEAST_RTT_MS = 0.001;

export interface LinkEstimate {
  readonly rttMs: Interval;
  readonly lossPercent: Interval | null;
  readonly capacity?: CapacityReading | undefined;
}

function predictWithin(rttMs: Interval, lossPercent: Interval, options: TransferOptions): ThroughputPrediction {
  const at = (end: keyof Interval): ThroughputPrediction =>
    predictThroughput({ ...options, rttMs: Math.max(rttMs[end], LEAST_RTT_MS), lossPercent: lossPercent[end] });
  const [expected, worst, best] = [at("value"), at("high").throughputMbps, at("low").throughputMbps];
  const { value, low, high } = expected.throughputMbps;
  if (value === 0) return { ...expected, throughputMbps: { value, low, high: best.high } };

  // The model's error and the estimate's are independent, so their logarithms add in quadrature.
  const reach = (own: number, moved: number): number =>
    Math.exp(Math.hypot(Math.log(own / value), Math.log(moved / value)));
  const throughputMbps = {
    value,
    low: value / reach(low, Math.min(worst.value, value)),
    // Each prediction's own upper end respects the capacity and the window.
    high: Math.min(value * reach(high, Math.max(best.value, value)), Math.max(high, best.high)),
  };
  return { ...expected, throughputMbps };
}

/**
 * The throughput on a link whose RTT, loss and, unless it is given, capacity are themselves estimates. Nothing if the
 * loss is unknown, or if no shipped model knows the congestion control.
 */
export function expectedThroughput(
  { rttMs, lossPercent, capacity }: LinkEstimate,
  options: TransferOptions = {},
): ThroughputPrediction | undefined {
  const { model, congestionControl = "cubic" } = options;
  if (!lossPercent || !(model || SHIPPED_ALGORITHMS.includes(congestionControl.toLowerCase()))) return undefined;
  const ample = predictWithin(rttMs, lossPercent, options);
  if (options.capacityMbps !== undefined || !capacity) return ample;

  const { leastMbps, reached } = capacity;
  const narrow = predictWithin(rttMs, lossPercent, { ...options, capacityMbps: leastMbps });
  const { low, high } = narrow.throughputMbps;
  if (reached === "unknown") {
    const warning = `pacing or loss hid the capacity, so the interval covers any from ${leastMbps} Mb/s; give --capacity-mbps`;
    const throughputMbps = { ...ample.throughputMbps, low: Math.min(low, ample.throughputMbps.low) };
    return { ...ample, throughputMbps, warnings: [...ample.warnings, warning] };
  }
  return {
    ...narrow,
    throughputMbps: {
      ...narrow.throughputMbps,
      high: reached === "yes" ? high : Math.max(high, ample.throughputMbps.high),
    },
    assumptions: [...narrow.assumptions, `the capacity of ${leastMbps} Mb/s that the probe saw`],
  };
}
