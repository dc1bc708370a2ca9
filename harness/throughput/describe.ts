import { figure } from "./coverage.ts";
import type { ThroughputPrediction } from "./predict.ts";

export function describeThroughput(prediction: ThroughputPrediction): string {
  const { throughputMbps, pftkMbps, congestionControl, limitedBy, timeoutLossPercent } = prediction;
  const { value, low, high } = throughputMbps;
  return [
    `TCP throughput${congestionControl ? ` (${congestionControl})` : ""}: ${figure(value)} Mb/s, ` +
      `90 % interval ${figure(low)} to ${figure(high)}, limited by ${limitedBy}. PFTK gives ${figure(pftkMbps)}.`,
    ...(timeoutLossPercent === null ? [] : [`Timeout loss rate: ${figure(timeoutLossPercent)} %.`]),
    `Assumes ${prediction.assumptions.join(", ")}.`,
    ...prediction.warnings.map((warning) => `Warning: ${warning}.`),
  ].join("\n");
}
