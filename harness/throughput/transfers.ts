import { lossPercentIn } from "../../drivers/emulator/condition.ts";
import { deviation, extent, mean } from "../../estimators/linalg/statistics.ts";
import { MIN_RTO_SECONDS } from "../../estimators/throughput/session.ts";
import type { SourceRows } from "../estimation/source.ts";
import type { BulkObservation } from "../records/bulk.ts";
import type { Cell } from "../records/cell.ts";
import { InputError } from "../records/input-error.ts";
import type { LinkRecord } from "../records/link-record.ts";
import { cellResults, readRun, type Run } from "../store/read-run.ts";
import { inPaperOrder, measuredRttMs } from "../store/rows.ts";
import { tableFromRecords } from "../tables/table.ts";

/** The kernel lets neither the sender's buffer nor the receiver's grow past the third number of its setting. */
function windowBytesOf(link: LinkRecord | undefined): number | undefined {
  const [sender, receiver] = link?.hosts ?? [];
  const most = (setting: string | undefined): number => Number(setting?.trim().split(/\s+/)[2]);
  return Math.min(most(sender?.tcp["tcp_wmem"]), most(receiver?.tcp["tcp_rmem"])) || undefined;
}

function packetsPerAck({ ranks: [, receiver] }: BulkObservation): number {
  const growth = (name: "dataSegmentsIn" | "segmentsOut"): number =>
    receiver.tcpAfter.reduce((sum, socket, at) => sum + (socket[name] ?? 0) - (receiver.tcpBefore[at]?.[name] ?? 0), 0);
  return Math.max(1, growth("dataSegmentsIn") / Math.max(1, growth("segmentsOut")));
}

function transferRow({ id, condition }: Cell, observation: BulkObservation, link: LinkRecord | undefined): object {
  const { transfer, reading } = observation;
  const rtts = transfer.rttUs.map((us) => us / 1e6);
  // The socket's own RTO includes its back-off.
  const rtos = rtts.map((rtt, at) => rtt + Math.max(MIN_RTO_SECONDS, (4 * transfer.rttVarUs[at]!) / 1e6));
  const perSegment = (count: number): number => Math.min(1, count / Math.max(1, transfer.segmentsSent));
  const measured = {
    rtt_s: mean(rtts),
    loss_rate: perSegment(transfer.retransmits),
    timeout_loss_rate: perSegment(transfer.timeouts),
    rto_s: mean(rtos),
    mss_bytes: transfer.mssBytes,
    packets_per_ack: packetsPerAck(observation),
    rtt_min_s: extent(rtts).least,
    rtt_max_s: extent(rtts).most,
    rtt_stdev_s: deviation(rtts),
    duration_s: transfer.seconds,
    throughput_bps: (8 * transfer.bytesAcked) / transfer.seconds,
    fast_retransmit_rate: perSegment(transfer.fastRetransmits),
    path_rtt_s: measuredRttMs(reading) / 1000,
    path_loss_rate: condition ? lossPercentIn(condition.loss, "forward") / 100 : NaN,
    capacity_bps: (condition?.rateMbps ?? NaN) * 1e6,
  };
  return {
    ...Object.fromEntries(Object.entries(measured).map(([name, value]) => [name, Number(value.toPrecision(6))])),
    window_bytes: windowBytesOf(link),
    congestion_control: transfer.congestionControl,
    cell: id,
  };
}

/** A throughput table with one row for each valid bulk transfer of a run. */
export function transferTable(source: string | Run): SourceRows {
  const run = typeof source === "string" ? readRun(source) : source;
  const results = inPaperOrder(cellResults(run));
  const rows = results.flatMap(({ cell, valid }) => {
    if (valid?.observation.kind !== "bulk") return [];
    const link = run.manifest.links.findLast(
      ({ link, openedAt }) => link === valid.link && openedAt <= valid.startedAt,
    );
    return transferRow(cell, valid.observation, link);
  });
  if (rows.length === 0) {
    throw new InputError(`${run.folder}: expected a run of \`mpiwan throughput measure\`, got no valid bulk transfer.`);
  }
  const missing = results.length - rows.length;
  const note = `${run.folder}: left out ${missing} of ${results.length} cells, which have no valid attempt.`;
  return { table: tableFromRecords(run.folder, rows), notes: missing > 0 ? [...run.damage, note] : run.damage };
}
