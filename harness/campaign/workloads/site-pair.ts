import { runRanks } from "../../../drivers/mpi/run-ranks.ts";
import type { SitePairObservation, SitePairWorkload } from "../../records/site-pair.ts";
import { rankFaults } from "./rank-faults.ts";
import type { WorkloadKind } from "./workload-kind.ts";

export const sitePair: WorkloadKind<SitePairWorkload, SitePairObservation> = {
  fromCampaign: ({ cellBudgetSeconds }, { congestionControl }) => ({
    kind: "site-pair",
    budgetSeconds: cellBudgetSeconds,
    congestionControl,
  }),
  expectedSeconds: ({ budgetSeconds }) => budgetSeconds,
  pairs: () => 8,
  drive: async ({ budgetSeconds }, job, leadSeconds) => ({
    kind: "site-pair",
    ranks: await runRanks(job, {
      order: (pair) => `exchange ${pair % 2 ? 32768 : 1024} 1000`,
      budgetSeconds,
      leadSeconds,
    }),
  }),
  faults: ({ congestionControl }, { ranks }) => rankFaults(ranks, congestionControl),
};
