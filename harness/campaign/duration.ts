import type { Cell } from "../records/cell.ts";
import { WORKLOADS } from "./workloads/workloads.ts";

/** Starting and ending the job. */
const LAUNCH_SECONDS = 0.2;
/** Connecting, checking the RTT, and letting the link drain before each count of its packets. */
const CHECK_ROUND_TRIPS = 7;

/** How long a cell should hold its lane, before anything is known of the link. */
export function expectedSeconds({ condition, workload }: Cell): number {
  const checks = LAUNCH_SECONDS + (CHECK_ROUND_TRIPS * (condition?.rttMs ?? 0)) / 1000;
  return checks + (workload.kind === "imported" ? 0 : WORKLOADS[workload.kind].expectedSeconds(workload, condition));
}

/** How long cells of these lengths take on this many lanes: never less than the longest of them. */
export function spreadSeconds(cellSeconds: readonly number[], lanes: number): number {
  const total = cellSeconds.reduce((sum, seconds) => sum + seconds, 0);
  return cellSeconds.reduce((longest, seconds) => Math.max(longest, seconds), total / lanes);
}
