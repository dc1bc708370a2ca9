import { z } from "zod";
import type { ProbeTrace } from "../../estimators/link/trace.ts";
import { readingSchema } from "./reading.ts";

export const sitePairWorkloadSchema = z.object({
  kind: z.literal("site-pair"),
  budgetSeconds: z.number(),
  congestionControl: z.string().optional(),
  /** A limit below what the probe sends at its full pace. */
  capMegabytes: z.number().optional(),
  /** The estimate was asked for from times alone. */
  timingOnly: z.boolean().optional(),
});
export type SitePairWorkload = Readonly<z.infer<typeof sitePairWorkloadSchema>>;

const count = z.int().min(0);
const times = z.array(z.number().min(0));
const bothWays = <Schema extends z.ZodType>(schema: Schema) => z.object({ forward: schema, reverse: schema });
const trials = z
  .object({ trials: count, stalls: z.array(z.tuple([count, z.number()])), queuedTrials: count, queuedStalls: count })
  .refine((each) => each.stalls.length <= each.trials, "expected no more stalls than trials");
const segments = bothWays(
  z.object({ sent: z.int(), received: z.int(), retransmitted: z.int(), unacknowledged: count }),
);

const probeTraceSchema: z.ZodType<ProbeTrace> = z.object({
  seconds: z.number().positive(),
  timings: bothWays(trials).extend({
    unanswered: count,
    promptExchanges: count,
    percentilesMs: times.length(101),
    calmMs: times,
    largeMs: times,
  }),
  segments: z.object({ small: segments, large: segments }).optional(),
  congestionControl: z.tuple([z.string(), z.string()]),
  largeCongestionControl: z.array(z.string()).optional(),
  mssBytes: z.number(),
});

export const sitePairObservationSchema = z.object({
  kind: z.literal("site-pair"),
  reading: readingSchema,
  transport: z.enum(["mpi", "tcp"]),
  trace: probeTraceSchema,
});
export type SitePairObservation = Readonly<z.infer<typeof sitePairObservationSchema>>;
