import { runRanks } from "../../../drivers/mpi/run-ranks.ts";
import type { SendrecvObservation, SendrecvWorkload } from "../../records/sendrecv.ts";
import { payloadFaults, rankFaults } from "./rank-faults.ts";
import type { WorkloadKind } from "./workload-kind.ts";

const SEGMENT_BYTES = 1448;
const MIN_RTO_SECONDS = 0.2;
/** Linux repairs some of the losses that would time NewReno out. Fitted to runs/paper. */
const TIMEOUT_SHARE = 0.7;
/** How fast a rank fills its buffers before the start, at worst. */
const FILL_BYTES_PER_SECOND = 2e8;

export const sendrecv: WorkloadKind<SendrecvWorkload, SendrecvObservation> = {
  fromCampaign: ({ repeats, cellBudgetSeconds }, { messageBytes, congestionControl }) => ({
    kind: "sendrecv",
    messageBytes,
    repeats,
    budgetSeconds: cellBudgetSeconds,
    congestionControl,
  }),

  expectedSeconds({ messageBytes, repeats, budgetSeconds }, condition) {
    const rtt = Math.max(condition?.rttMs ?? 0, 0.1) / 1000;
    const loss = (condition?.loss.percent ?? 0) / 100;
    const segments = Math.ceil(messageBytes / SEGMENT_BYTES);
    // Round trips at Mathis's window, then timeouts with their back-off as in PFTK (Padhye et al. 1998).
    const rounds = Math.max(0.5, segments * Math.sqrt((2 * loss) / 3));
    const timeouts =
      TIMEOUT_SHARE * segments * Math.min(1, 3 * Math.sqrt((3 * loss) / 8)) * loss * (1 + 32 * loss ** 2);
    const sending = (8 * messageBytes) / ((condition?.rateMbps ?? 1000) * 1e6);
    return Math.min(budgetSeconds, repeats * (sending + rounds * rtt + timeouts * (MIN_RTO_SECONDS + rtt)));
  },

  pairs: () => 1,

  async drive({ messageBytes, repeats, budgetSeconds }, job, leadSeconds) {
    const [first, second] = await runRanks(job, {
      order: () => `exchange ${messageBytes} ${repeats}`,
      budgetSeconds,
      leadSeconds: leadSeconds + (2 * messageBytes) / FILL_BYTES_PER_SECOND,
    });
    return { kind: "sendrecv", ranks: [first!, second!] };
  },

  faults: ({ messageBytes, congestionControl }, { reading, ranks }) => [
    ...rankFaults(ranks, congestionControl),
    ...payloadFaults(reading, {
      forward: ranks[1].calls.length * messageBytes,
      reverse: ranks[0].calls.length * messageBytes,
    }),
  ],
};
