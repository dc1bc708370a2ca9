import { bottleneckBps, type TcpFlow } from "./scenario.ts";

/** What scenario.tcl prints of a sender. Counts are of packets. */
export interface SenderReport {
  readonly flow: number;
  readonly tickSeconds: number;
  readonly sent: number;
  readonly resent: number;
  readonly timeouts: number;
  /** One for each timeout and each fast retransmit. */
  readonly windowCuts: number;
  readonly acked: number;
  /** Four numbers a sample: the latest RTT, 8 × SRTT and 4 × RTTVAR in ticks, and the window in packets. */
  readonly samples: readonly number[];
}

/** Named as the columns of a throughput table. */
export interface SimulatedSession {
  readonly rtt_s: number;
  readonly loss_rate: number;
  readonly timeout_loss_rate: number;
  readonly rto_s: number;
  readonly mss_bytes: number;
  readonly packets_per_ack: number;
  readonly rtt_min_s: number;
  readonly rtt_max_s: number;
  readonly rtt_stdev_s: number;
  readonly duration_s: number;
  readonly throughput_bps: number;
  readonly fast_retransmit_rate: number;
}

const HEADER_BYTES = 40;
const MAX_RTO_SECONDS = 60;

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** A session's row, or nothing where the paper's filter drops it or the formulas have no value. */
export function summariseSession(flow: TcpFlow, report: SenderReport): SimulatedSession | undefined {
  const rtts: number[] = [];
  const rtos: number[] = [];
  const windows: number[] = [];
  for (let at = 0; at < report.samples.length; at += 4) {
    const [rtt, srtt8, rttvar4, window] = report.samples.slice(at, at + 4) as [number, number, number, number];
    // SRTT is 0 before the first measurement, and ns-2 clears it in a long back-off.
    if (srtt8 === 0) continue;
    rtts.push(rtt * report.tickSeconds);
    rtos.push(Math.min(MAX_RTO_SECONDS, Math.max(flow.minRtoSeconds, (srtt8 / 8 + rttvar4) * report.tickSeconds)));
    windows.push(window);
  }
  if (rtts.length === 0 || report.acked < 1 || report.resent === 0) return undefined;

  const rttSeconds = mean(rtts);
  const windowSeconds = (mean(windows) * (flow.mssBytes + HEADER_BYTES) * 8) / bottleneckBps(flow.path);
  if (windowSeconds >= rttSeconds) return undefined;

  const seconds = flow.stopSeconds - flow.startSeconds;
  return {
    rtt_s: rttSeconds,
    loss_rate: report.resent / report.sent,
    timeout_loss_rate: report.timeouts / report.sent,
    rto_s: mean(rtos),
    mss_bytes: flow.mssBytes,
    packets_per_ack: flow.packetsPerAck,
    rtt_min_s: Math.min(...rtts),
    rtt_max_s: Math.max(...rtts),
    rtt_stdev_s: Number(Math.sqrt(mean(rtts.map((rtt) => (rtt - rttSeconds) ** 2))).toFixed(9)),
    duration_s: seconds,
    throughput_bps: (report.acked * flow.mssBytes * 8) / seconds,
    fast_retransmit_rate: (report.windowCuts - report.timeouts) / report.sent,
  };
}
