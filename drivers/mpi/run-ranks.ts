import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "./job.ts";
import type { RankTrace } from "./trace.ts";

export interface RankOrders {
  /** The workload and its arguments for a pair's two ranks, such as `exchange 1024 10`. */
  readonly order: (pair: number, end: 0 | 1) => string;
  readonly budgetSeconds: number;
  /** Time for the order to reach the ranks and for them to prepare, beyond the round trips that are measured. */
  readonly leadSeconds: number;
}

/** Starts all ranks at one instant and stops them when they are done or at the budget. Returns a trace a rank. */
export async function runRanks(job: Job, { order, budgetSeconds, leadSeconds }: RankOrders): Promise<RankTrace[]> {
  const ready = job.reported("ready").map(([report]) => report!);
  const pairs = ready.length / 2;
  const asked = performance.now();
  const before = await job.ask("count", "counts");
  const lead = leadSeconds + (3 * (performance.now() - asked)) / 1000;

  // An order reaches the hosts at different times, which would go into the first call; a time on their clocks does not.
  const start = before[0]!.clock + lead;
  const orders = ready.map((_report, rank) => {
    const [pair, end] = [rank % pairs, rank < pairs ? 0 : 1] as const;
    return `go ${rank} ${(start + end * ready[pair]!.peerClockAhead).toFixed(6)} ${order(pair, end)}`;
  });
  const finished = new AbortController();
  void job.next("done").then(() => finished.abort());
  job.tell(orders.join("\n"));
  const signal = AbortSignal.any([job.signal, finished.signal]);
  await sleep((lead + budgetSeconds) * 1000, undefined, { signal }).catch(() => job.signal.throwIfAborted());

  const stopped = await job.ask("stop", "stopped");
  const after = await job.ask("count", "counts");
  const calls = job.reported("call");
  return stopped.map(({ event: _event, rank, ...end }) => ({
    calls: calls[rank]!.map((call) => [call.start, call.end]),
    ...end,
    tcpBefore: before[rank]!.tcp,
    tcpAfter: after[rank]!.tcp,
  }));
}
