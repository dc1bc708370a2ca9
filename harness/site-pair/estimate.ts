import type { DropCount } from "../../estimators/link/drop-count.ts";
import type { BothWays, Interval } from "../../estimators/link/trace.ts";
import type { CapacityReading } from "../../estimators/throughput/capacity.ts";
import type { ThroughputPrediction } from "../throughput/predict.ts";

export interface LossDetail extends DropCount, BothWays<Interval & DropCount> {
  /** Whether drops were counted by the sockets or read from the times. */
  readonly source: "counters" | "timing";
  /** Too few drops for a rate: only `lossPercent.high` means anything. */
  readonly upperBoundOnly: boolean;
  /** What `lossPercent` is the rate of: each direction alike, or the one that clearly loses more. */
  readonly direction: "both" | "forward" | "reverse";
}

/** The intervals are 90 % ones. Forward is from the first host to the second. */
export interface Estimate {
  readonly rttMs: Interval;
  /** Of the packets in one direction. Null where the input can't show loss. */
  readonly lossPercent: Interval | null;
  readonly basis: "probe" | "cell counters" | "execution times" | "loop means";
  readonly loss?: LossDetail;
  /** Each learner's and each fuser's estimate, where they were used. */
  readonly members?: { readonly rttMs?: Record<string, number>; readonly lossPercent?: Record<string, number> };
  readonly hosts?: readonly [string, string] | undefined;
  readonly congestionControl?: string | undefined;
  readonly mssBytes?: number | undefined;
  readonly capacity?: CapacityReading | undefined;
  /** Added by `withThroughput`. */
  readonly throughput?: ThroughputPrediction | undefined;
  /** What a person should know before using the numbers. */
  readonly notes: readonly string[];
}

/** Three digits are more than any interval supports. */
export const digits = (value: number, count = 3): string =>
  Number(value.toPrecision(count)).toLocaleString("en-US", { useGrouping: false, maximumFractionDigits: 10 });

const hostsOr = (hosts: Estimate["hosts"]): readonly [string, string] => hosts ?? ["the first host", "the second host"];

export function route(hosts: Estimate["hosts"], direction: "forward" | "reverse"): string {
  const [first, second] = hostsOr(hosts);
  return direction === "forward" ? `from ${first} to ${second}` : `from ${second} to ${first}`;
}
