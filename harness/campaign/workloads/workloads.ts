import type { Observation } from "../../records/attempt.ts";
import type { Campaign } from "../../records/campaign.ts";
import type { Workload } from "../../records/cell.ts";
import { bulk } from "./bulk.ts";
import { sendrecv } from "./sendrecv.ts";
import { sitePair } from "./site-pair.ts";
import type { WorkloadKind } from "./workload-kind.ts";

export type LiveWorkload = Exclude<Workload, { kind: "imported" }>;
export type LiveObservation = Exclude<Observation, { kind: "imported" | "failed" }>;
type AnyKind = WorkloadKind<LiveWorkload, LiveObservation>;

export const WORKLOADS: Readonly<Record<Campaign["workload"], AnyKind>> = {
  sendrecv,
  "site-pair": sitePair,
  bulk,
};
