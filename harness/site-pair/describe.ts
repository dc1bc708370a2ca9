import type { Interval } from "../../estimators/link/trace.ts";
import { digits, type Estimate, type LossDetail, route } from "./estimate.ts";

const milliseconds = (ms: number): string => (ms < 10 ? digits(ms, 2) : ms.toFixed(1));

export const describeRtt = ({ value, low, high }: Interval): string =>
  `${milliseconds(value)} ms (${milliseconds(low)} to ${milliseconds(high)})`;

export function describeLoss(percent: Interval | null, upperBoundOnly = false): string {
  if (!percent) return "not shown by this input";
  const { value, low, high } = percent;
  return upperBoundOnly ? `below ${digits(high, 2)} %` : `${digits(value)} % (${digits(low, 2)} to ${digits(high, 2)})`;
}

function lossLines({ lossPercent, hosts }: Estimate, loss: LossDetail): string[] {
  const { direction, upperBoundOnly, drops, packets, source } = loss;
  const headline = describeLoss(lossPercent, upperBoundOnly);
  const evidence = `${Math.round(drops)} of ${Math.round(packets)} packets, by ${source === "counters" ? "TCP's counters" : "timing"}`;
  if (direction === "both") return [`Loss        ${headline} each way; ${evidence}`];
  const back = direction === "forward" ? "reverse" : "forward";
  const clean = loss[back].low === 0;
  return [
    `Loss        ${headline} ${route(hosts, direction)}${clean ? ", in that direction only" : ""}; ${evidence}`,
    `            ${describeLoss(loss[back], clean)} ${route(hosts, back)}`,
  ];
}

/** The RTT and the loss, a line each, with their 90 % intervals. */
export const describeEstimate = (estimate: Estimate): string[] => [
  `RTT         ${describeRtt(estimate.rttMs)}`,
  ...(estimate.loss ? lossLines(estimate, estimate.loss) : [`Loss        ${describeLoss(estimate.lossPercent)}`]),
];
