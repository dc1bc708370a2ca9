import { z } from "zod";
import { rankTraceSchema } from "../../drivers/mpi/trace.ts";
import { readingSchema } from "./reading.ts";

export const bulkWorkloadSchema = z.object({
  kind: z.literal("bulk"),
  budgetSeconds: z.number(),
  congestionControl: z.string().optional(),
});
export type BulkWorkload = Readonly<z.infer<typeof bulkWorkloadSchema>>;

export const bulkObservationSchema = z.object({
  kind: z.literal("bulk"),
  reading: readingSchema,
  ranks: z.array(rankTraceSchema),
});
export type BulkObservation = Readonly<z.infer<typeof bulkObservationSchema>>;
