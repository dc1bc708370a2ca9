import type { Report } from "../../../drivers/mpi/rank-reports.ts";
import { runRanks } from "../../../drivers/mpi/run-ranks.ts";
import type { Fault } from "../../records/attempt.ts";
import type { BulkObservation, BulkWorkload, Transfer } from "../../records/bulk.ts";
import { payloadFaults, rankFaults } from "./rank-faults.ts";
import type { WorkloadKind } from "./workload-kind.ts";

const SAMPLES = 50;
/** The socket buffers hide a rank's short waits for a CPU, which would spoil a timed call. */
const MAX_CPU_WAIT_SHARE = 0.5;

/** From the sender's samples, of which the first is taken just before it starts. */
export function transferOf(samples: readonly Report<"transfer">[]): Transfer {
  const [first, last] = [samples[0], samples.at(-1)];
  const acked = last?.tcp.map(({ bytesAcked }) => bytesAcked ?? 0) ?? [];
  // An MPI library may hold other connections to the same host.
  const busiest = acked.indexOf(Math.max(...acked));
  const [before, after] = [first?.tcp[busiest], last?.tcp[busiest]];
  if (!first || !last || !before || !after || first === last) throw new Error("The sender had no TCP connection.");
  if (after.dataSegmentsOut === undefined) throw new Error("A bulk transfer needs Linux 4.6 or later on the sender.");
  const onSocket = (name: "bytesAcked" | "dataSegmentsOut" | "retransmits" | "timeouts"): number =>
    after[name]! - before[name]!;
  const onHost = (name: string): number => (last.host[name] ?? 0) - (first.host[name] ?? 0);
  const sockets = samples.slice(1).flatMap(({ tcp }) => tcp[busiest] ?? []);
  return {
    seconds: last.seconds,
    congestionControl: after.congestionControl,
    mssBytes: after.mssBytes,
    bytesAcked: onSocket("bytesAcked"),
    segmentsSent: onSocket("dataSegmentsOut"),
    retransmits: onSocket("retransmits"),
    ...(after.timeouts === undefined
      ? { timeouts: onHost("TCPTimeouts"), timeoutsCountedBy: "host" }
      : { timeouts: onSocket("timeouts"), timeoutsCountedBy: "socket" }),
    fastRetransmits: onHost("TCPSackRecovery") + onHost("TCPRenoRecovery"),
    rttUs: sockets.map(({ rttUs }) => rttUs),
    rttVarUs: sockets.map(({ rttVarUs }) => rttVarUs),
  };
}

export const bulk: WorkloadKind<BulkWorkload, BulkObservation> = {
  fromCampaign: ({ cellBudgetSeconds }, { congestionControl }) => ({
    kind: "bulk",
    budgetSeconds: cellBudgetSeconds,
    congestionControl,
  }),
  expectedSeconds: ({ budgetSeconds }) => budgetSeconds,
  pairs: () => 1,
  async drive({ budgetSeconds }, job, leadSeconds) {
    const order = (): string => `bulk ${budgetSeconds / SAMPLES}`;
    const [sender, receiver] = await runRanks(job, { order, budgetSeconds, leadSeconds });
    const transfer = transferOf(job.reported("transfer")[0]!.slice(0, SAMPLES + 1));
    return { kind: "bulk", ranks: [sender!, receiver!], transfer };
  },
  faults: ({ congestionControl }, { ranks, reading, transfer }) => [
    ...rankFaults(ranks, congestionControl).filter(({ check }) => check !== "overload"),
    ...ranks.flatMap(({ cpuWaitSeconds }, rank): Fault[] =>
      cpuWaitSeconds > MAX_CPU_WAIT_SHARE * transfer.seconds
        ? [{ check: "overload", message: `rank ${rank} waited ${cpuWaitSeconds.toFixed(1)} s for a CPU` }]
        : [],
    ),
    ...payloadFaults(reading, { forward: transfer.bytesAcked, reverse: 0 }),
  ],
};
