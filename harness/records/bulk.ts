import { z } from "zod";
import { rankTraceSchema } from "../../drivers/mpi/trace.ts";
import { readingSchema } from "./reading.ts";

export const bulkWorkloadSchema = z.object({
  kind: z.literal("bulk"),
  budgetSeconds: z.number(),
  congestionControl: z.string().optional(),
});
export type BulkWorkload = Readonly<z.infer<typeof bulkWorkloadSchema>>;

/** What the sender's kernel counted from the start of a transfer to its last sample. */
const transferSchema = z.object({
  seconds: z.number(),
  congestionControl: z.string(),
  mssBytes: z.number(),
  bytesAcked: z.number(),
  /** Data segments, retransmitted ones included. */
  segmentsSent: z.number(),
  retransmits: z.number(),
  timeouts: z.number(),
  /** Before Linux 6.7 only the whole host counts timeouts. */
  timeoutsCountedBy: z.enum(["socket", "host"]),
  /** Recoveries begun by duplicate or selective acknowledgements, on the whole host. */
  fastRetransmits: z.number(),
  /** The smoothed RTT and its mean deviation, at even intervals. */
  rttUs: z.array(z.number()),
  rttVarUs: z.array(z.number()),
});
export type Transfer = Readonly<z.infer<typeof transferSchema>>;

export const bulkObservationSchema = z.object({
  kind: z.literal("bulk"),
  reading: readingSchema,
  ranks: z.tuple([rankTraceSchema, rankTraceSchema]),
  transfer: transferSchema,
});
export type BulkObservation = Readonly<z.infer<typeof bulkObservationSchema>>;
