import { expectedThroughput } from "../throughput/expected-throughput.ts";
import type { Estimate } from "./estimate.ts";

/** Adds what one TCP connection should deliver on a probed path, where a shipped model knows its congestion control. */
export function withThroughput<T extends Estimate>(estimate: T, capacityMbps?: number): T {
  const { basis, congestionControl, mssBytes } = estimate;
  if (basis !== "probe") return estimate;
  return {
    ...estimate,
    throughput: expectedThroughput(estimate, { congestionControl, capacityMbps, mssBytes: mssBytes || undefined }),
  };
}
