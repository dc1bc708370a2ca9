import { z } from "zod";
import { rankTraceSchema } from "../../drivers/mpi/trace.ts";
import { readingSchema } from "./reading.ts";

export const sitePairWorkloadSchema = z.object({
  kind: z.literal("site-pair"),
  budgetSeconds: z.number(),
  congestionControl: z.string().optional(),
});
export type SitePairWorkload = Readonly<z.infer<typeof sitePairWorkloadSchema>>;

export const sitePairObservationSchema = z.object({
  kind: z.literal("site-pair"),
  reading: readingSchema,
  ranks: z.array(rankTraceSchema),
});
export type SitePairObservation = Readonly<z.infer<typeof sitePairObservationSchema>>;
