import { ECHO_RANKS, planEchoes } from "../../../drivers/mpi/echo-plan.ts";
import type { Job } from "../../../drivers/mpi/job.ts";
import { type EchoOrders, type Echoes, runEchoes } from "../../../drivers/mpi/run-echoes.ts";
import { findStalls } from "../../../estimators/link/find-stalls.ts";
import type { BothWays, ProbeTrace, Segments } from "../../../estimators/link/trace.ts";
import type { Fault } from "../../records/attempt.ts";
import type { SitePairObservation, SitePairWorkload } from "../../records/site-pair.ts";
import { payloadFaults } from "./rank-faults.ts";
import type { WorkloadKind } from "./workload-kind.ts";

/** The least that a message takes on the wire: its IP and TCP headers. */
const HEADER_BYTES = 40;

function segmentsOf({ segments }: Echoes, large: boolean): BothWays<Segments> {
  const total = (end: 0 | 1, name: keyof Segments): number =>
    segments[end].reduce((sum, report) => sum + (report.large === large ? report[name] : 0), 0);
  const from = (sender: 0 | 1, receiver: 0 | 1): Segments => ({
    sent: total(sender, "sent"),
    received: total(receiver, "received"),
    retransmitted: total(sender, "retransmitted"),
    unacknowledged: total(sender, "unacknowledged"),
  });
  return { forward: from(0, 1), reverse: from(1, 0) };
}

/** Runs the probe on a job that is ready, and keeps what an estimate needs. */
export async function traceProbe(job: Job, orders: EchoOrders): Promise<ProbeTrace> {
  const result = await runEchoes(job, orders);
  const [first, second] = result.segments;
  if (!first[0] || !second[0]) throw new Error("The ranks had no TCP connection to the other host.");
  const counted = [...first, ...second].every((report) => report.counted);
  const large = [...first, ...second].filter((report) => report.large).map((report) => report.congestionControl);
  return {
    seconds: orders.plan.endSeconds,
    timings: findStalls(result.echoes, orders.plan.calmSeconds * 1000),
    segments: counted ? { small: segmentsOf(result, false), large: segmentsOf(result, true) } : undefined,
    congestionControl: [first[0].congestionControl, second[0].congestionControl],
    largeCongestionControl: large.length === 2 ? large : undefined,
    mssBytes: Math.min(first[0].mssBytes, second[0].mssBytes),
  };
}

export const sitePair: WorkloadKind<SitePairWorkload, SitePairObservation> = {
  fromCampaign: ({ cellBudgetSeconds }, { congestionControl }) => ({
    kind: "site-pair",
    budgetSeconds: cellBudgetSeconds,
    congestionControl,
  }),
  expectedSeconds: ({ budgetSeconds }) => budgetSeconds,
  pairs: () => ECHO_RANKS,
  drive: async ({ budgetSeconds, capMegabytes }, job) => ({
    kind: "site-pair",
    transport: "mpi",
    trace: await traceProbe(job, { plan: planEchoes(budgetSeconds, capMegabytes) }),
  }),
  faults({ congestionControl }, { reading, trace }) {
    const other = trace.congestionControl.find((used) => congestionControl && used !== congestionControl);
    const wrong: Fault[] = other
      ? [{ check: "congestion-control", message: `used ${other}, not ${congestionControl}` }]
      : [];
    const bytes = trace.timings.promptExchanges * HEADER_BYTES;
    return [...wrong, ...payloadFaults(reading, { forward: bytes, reverse: bytes })];
  },
};
