import { z } from "zod";
import { rankTraceSchema, type RankTrace } from "../../drivers/mpi/trace.ts";
import { readingSchema } from "./reading.ts";

export const sendrecvWorkloadSchema = z.object({
  kind: z.literal("sendrecv"),
  messageBytes: z.number(),
  repeats: z.number(),
  budgetSeconds: z.number(),
  congestionControl: z.string().optional(),
});
export type SendrecvWorkload = Readonly<z.infer<typeof sendrecvWorkloadSchema>>;

export const sendrecvObservationSchema = z.object({
  kind: z.literal("sendrecv"),
  reading: readingSchema,
  ranks: z.tuple([rankTraceSchema, rankTraceSchema]),
});
export type SendrecvObservation = Readonly<z.infer<typeof sendrecvObservationSchema>>;

export interface Repeat {
  readonly seconds: number;
  readonly rankSeconds: readonly [number, number];
  /** Still running at the budget, so the times are lower bounds. */
  readonly censored: boolean;
}

const callsStarted = (rank: RankTrace): number => rank.calls.length + (rank.runningSince === undefined ? 0 : 1);

// The probe prints microseconds; rounding drops the noise of subtraction.
const rounded = (seconds: number): number => Math.round(seconds * 1e7) / 1e7;

function callSeconds(rank: RankTrace, call: number): number {
  if (call >= callsStarted(rank)) return 0;
  const [start, end] = rank.calls[call] ?? [rank.runningSince!, rank.stoppedAt];
  return rounded(end - start);
}

/** The calls that at least one rank of a pair started. */
export function repeatsOf([first, second]: readonly [RankTrace, RankTrace]): Repeat[] {
  const complete = Math.min(first.calls.length, second.calls.length);
  return Array.from({ length: Math.max(callsStarted(first), callsStarted(second)) }, (_, call) => {
    const rankSeconds = [callSeconds(first, call), callSeconds(second, call)] as const;
    // The ranks run skewed, so one sees a whole round trip and the other none; the mean cancels the skew.
    return { seconds: rounded((rankSeconds[0] + rankSeconds[1]) / 2), rankSeconds, censored: call >= complete };
  });
}
