import type { Condition } from "../../../drivers/emulator/condition.ts";
import type { Job } from "../../../drivers/mpi/job.ts";
import type { Fault } from "../../records/attempt.ts";
import type { Campaign } from "../../records/campaign.ts";

/** The values that one cell takes from a campaign's lists. */
export interface WorkloadPoint {
  readonly messageBytes: number;
  readonly congestionControl: string | undefined;
}

/** All that the campaign machinery needs to know about one kind of live workload. */
export interface WorkloadKind<Workload, Observation> {
  fromCampaign(campaign: Campaign, point: WorkloadPoint): Workload;
  /** How long the workload should run, without starting the job or checking the link. */
  expectedSeconds(workload: Workload, condition: Condition | undefined): number;
  /** How many connections its job has. */
  pairs(workload: Workload): number;
  /** Runs it on a job that has connected, with loss switched on. `leadSeconds` is for `runRanks`. */
  drive(workload: Workload, job: Job, leadSeconds: number): Promise<Omit<Observation, "reading">>;
  /** Its own checks, beyond those of the link. */
  faults(workload: Workload, observation: Observation): Fault[];
}
