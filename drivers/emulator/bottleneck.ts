import type { Delay } from "./emulator.ts";

const LEAST_QUEUE_MS = 20;
const LEAST_QUEUE_BITS = 32 * 1500 * 8;

/** How much a software link's bottleneck may queue before it drops: one RTT's worth, as routers are commonly sized. */
export const bottleneckQueueMs = ({ addedRttMs, rateMbps }: Delay): number =>
  rateMbps ? Math.max(addedRttMs, LEAST_QUEUE_MS, LEAST_QUEUE_BITS / (rateMbps * 1000)) : Infinity;
