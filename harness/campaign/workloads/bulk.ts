import { runRanks } from "../../../drivers/mpi/run-ranks.ts";
import type { BulkObservation, BulkWorkload } from "../../records/bulk.ts";
import { rankFaults } from "./rank-faults.ts";
import type { WorkloadKind } from "./workload-kind.ts";

export const bulk: WorkloadKind<BulkWorkload, BulkObservation> = {
  fromCampaign: ({ cellBudgetSeconds }, { congestionControl }) => ({
    kind: "bulk",
    budgetSeconds: cellBudgetSeconds,
    congestionControl,
  }),
  expectedSeconds: ({ budgetSeconds }) => budgetSeconds,
  pairs: () => 1,
  drive: async ({ budgetSeconds }, job, leadSeconds) => ({
    kind: "bulk",
    ranks: await runRanks(job, { order: () => "bulk", budgetSeconds, leadSeconds }),
  }),
  faults: ({ congestionControl }, { ranks }) => rankFaults(ranks, congestionControl),
};
