import { bounded } from "../host/run-command.ts";
import { type EchoPlan, SMALL_STREAMS } from "./echo-plan.ts";
import type { Job } from "./job.ts";
import type { Report } from "./rank-reports.ts";

const TICKS_PER_MS = 100;
const LARGE_STREAM = -1;
/** Reports may be crossing the lossy path themselves. */
const REPORT_SECONDS = 120;

/** One message and its echo. */
export interface Echo {
  readonly stream: number;
  readonly large: boolean;
  /** From the first message. */
  readonly sentMs: number;
  /** The outward delay plus a constant, the offset of the hosts' clocks. */
  readonly outwardMs: number;
  /** Undefined if no echo had come by the end. */
  readonly roundTripMs: number | undefined;
}

export interface Echoes {
  readonly echoes: readonly Echo[];
  /** What the sockets of the first host and of the second counted. */
  readonly segments: readonly [readonly Report<"segments">[], readonly Report<"segments">[]];
}

export interface EchoOrders {
  readonly plan: EchoPlan;
  /** Without MPI: the address of the first host and of the second. */
  readonly addresses?: readonly [string, string] | undefined;
  /** Gives up if no message has come back by then. */
  readonly firstEchoSeconds?: number | undefined;
  readonly onFirstEcho?: (() => void) | undefined;
}

export class NoEcho extends Error {
  override readonly name = "NoEcho";
}

/** Undoes the probe's delta coding. Its clocks are 32-bit tick counts, so only their differences mean anything. */
export function decodeEchoes(rowsByRank: readonly (readonly number[])[]): Echo[] {
  const [, firstStart = 0] = rowsByRank.find((rows) => rows.length > 0) ?? [];
  let firstOutward: number | undefined;
  const echoes = rowsByRank.flatMap((rows, rank) => {
    let [start, outward, roundTrip] = [0, 0, 0];
    return Array.from({ length: rows.length / 4 }, (_, row): Echo => {
      const stream = rows[4 * row]!;
      start += rows[4 * row + 1]!;
      outward += rows[4 * row + 2]!;
      roundTrip += rows[4 * row + 3]!;
      if (roundTrip > 0) firstOutward ??= outward;
      return {
        stream: stream * rowsByRank.length + rank,
        large: stream === LARGE_STREAM,
        sentMs: ((start - firstStart) | 0) / TICKS_PER_MS,
        outwardMs: ((outward - (firstOutward ?? 0)) | 0) / TICKS_PER_MS,
        roundTripMs: roundTrip > 0 ? roundTrip / TICKS_PER_MS : undefined,
      };
    });
  });
  echoes.sort((a, b) => a.sentMs - b.sentMs);
  const originMs = echoes[0]?.sentMs ?? 0;
  return echoes.map((echo) => ({ ...echo, sentMs: echo.sentMs - originMs }));
}

/** Runs the site-pair probe on a job whose ranks are ready. The ranks keep the time themselves. */
export async function runEchoes(job: Job, orders: EchoOrders): Promise<Echoes> {
  const { plan, addresses, firstEchoSeconds = plan.endSeconds + REPORT_SECONDS } = orders;
  const ready = job.reported("ready").map(([report]) => report!);
  const ranks = [...ready.keys()];
  const [senders, echoers] = [ranks.slice(0, ranks.length / 2), ranks.slice(ranks.length / 2)];
  const times = [plan.gapSeconds, plan.largeGapSeconds, plan.calmSeconds, plan.cutSeconds, plan.endSeconds].join(" ");
  const order = (rank: number): string => {
    const end = rank < senders.length ? 0 : 1;
    const dial = addresses ? `${SMALL_STREAMS + 1} ${addresses[1 - end]} ${ready[1 - end]!.port}` : "";
    return `go ${rank} 0 echoes ${end} ${times} ${dial}`;
  };
  job.tell(ranks.map(order).join("\n"));

  const isDone = (rank: number): boolean => job.hasReported(rank, "done");
  const heard = job.until(() => senders.some((rank) => job.hasReported(rank, "exchanges")) || senders.every(isDone));
  await bounded(heard, "The first echo", firstEchoSeconds, job.signal).catch(() => {
    job.signal.throwIfAborted();
    throw new NoEcho(`no message came back within ${Math.round(firstEchoSeconds)} s`);
  });
  orders.onFirstEcho?.();
  const finish = (some: readonly number[], seconds: number): Promise<unknown> =>
    bounded(
      job.until(() => some.every(isDone)),
      "Hearing from the ranks",
      seconds,
      job.signal,
    );
  await finish(senders, plan.endSeconds + REPORT_SECONDS);
  job.tell("stop");
  await finish(echoers, REPORT_SECONDS);

  const [rows, segments] = [job.reported("exchanges"), job.reported("segments")];
  const echoes = decodeEchoes(senders.map((rank) => rows[rank]!.flatMap((report) => report.rows)));
  if (echoes.every(({ roundTripMs }) => roundTripMs === undefined))
    throw new NoEcho(`no message came back within ${Math.round(plan.endSeconds)} s`);
  return { echoes, segments: [senders.flatMap((rank) => segments[rank]!), echoers.flatMap((rank) => segments[rank]!)] };
}
