import type { LoopMean } from "../exchange/benchmark-output.ts";
import { impliedRttMs } from "../records/imported.ts";
import type { Estimate } from "./estimate.ts";

/** A message up to this size is one packet. */
const SMALL_BYTES = 1024;

/** A stall can only raise a mean, so the least is nearest the path's RTT. */
export function estimateFromLoopMeans(means: readonly Pick<LoopMean, "messageBytes" | "seconds">[]): Estimate {
  const small = means.filter(({ messageBytes }) => messageBytes <= SMALL_BYTES);
  const roundTripsMs = (small.length > 0 ? small : means)
    .map(({ seconds }) => impliedRttMs(seconds))
    .sort((a, b) => a - b);
  const [value, middle] = [roundTripsMs[0]!, roundTripsMs[roundTripsMs.length >> 1]!];
  const notes = [
    "Loop means hide the stalls that show loss, so loss is not estimated. On a lossy path the stalls are in the means, " +
      "and the RTT is lower than given. `mpiwan estimate HOST_A HOST_B` tells the two apart.",
  ];
  if (small.length === 0)
    notes.push(`No message is of ${SMALL_BYTES} bytes or less, so the RTT is only an upper bound.`);
  // Sizes that ought to take the same time show how far the means scatter; a tenth is the least allowance.
  const marginMs = Math.max(2 * (middle - value), value / 10);
  const rttMs = { value, low: small.length > 0 ? Math.max(0, value - marginMs) : 0, high: value + marginMs / 2 };
  return { rttMs, lossPercent: null, basis: "loop means", notes };
}
