import { z } from "zod";

/** What a time is: one MPI_Sendrecv call, or the mean over a benchmark's loop. */
export const TIME_KINDS = ["call", "imb-sendrecv", "imb-pingpong", "osu-latency"] as const;
export type TimeKind = (typeof TIME_KINDS)[number];

/** An import states what it likes of its link, and nothing checks it, so this is no `Condition`. */
export const importedWorkloadSchema = z.object({
  kind: z.literal("imported"),
  timeKind: z.enum(TIME_KINDS),
  messageBytes: z.number().optional(),
  distribution: z.string().optional(),
  rttMs: z.number().optional(),
  lossPercent: z.number().optional(),
  lossDirection: z.string().optional(),
  rateMbps: z.number().optional(),
  jitterMs: z.number().optional(),
  congestionControl: z.string().optional(),
});
export type ImportedWorkload = Readonly<z.infer<typeof importedWorkloadSchema>>;

export const importedObservationSchema = z.object({
  kind: z.literal("imported"),
  repeats: z.array(
    z.object({
      seconds: z.number(),
      censored: z.boolean(),
      rankSeconds: z.tuple([z.number(), z.number()]).optional(),
      /** How many calls a loop mean covers. */
      calls: z.number().optional(),
    }),
  ),
  measuredRttMs: z.number().optional(),
  measuredLossPercent: z.number().optional(),
});
export type ImportedObservation = Readonly<z.infer<typeof importedObservationSchema>>;

/**
 * Every kind of time is half a round trip, plus the time to send the message. PingPong and osu_latency halve the
 * round trip themselves. In Sendrecv both ranks send at once, so a call waits for one crossing.
 */
export const impliedRttMs = (seconds: number): number => Number((2000 * seconds).toPrecision(12));
