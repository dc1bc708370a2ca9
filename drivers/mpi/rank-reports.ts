import { z } from "zod";
import { rankTraceSchema, tcpInfoSchema } from "./trace.ts";

const interfaceCountsSchema = z.object({ sentPackets: z.number(), receivedPackets: z.number(), sentBytes: z.number() });
export type InterfaceCounts = Readonly<z.infer<typeof interfaceCountsSchema>>;

const report = <Event extends string, Shape extends z.ZodRawShape>(event: Event, shape: Shape) =>
  z.object({ event: z.literal(event), rank: z.number(), ...shape });

/** The lines that a rank prints. */
export const reportSchema = z.discriminatedUnion("event", [
  report("error", { message: z.string() }),
  report("ready", {
    rttSamplesMs: z.array(z.number()),
    peerClockAhead: z.number(),
    /** Without MPI: where the host listens, or 0 and the reason. */
    port: z.number().optional(),
    whyNoPort: z.string().optional(),
  }),
  report("exchanges", { rows: z.array(z.number()) }),
  report("segments", {
    large: z.boolean(),
    congestionControl: z.string(),
    mssBytes: z.number(),
    /** False where the kernel keeps no such counters. */
    counted: z.boolean(),
    sent: z.number(),
    received: z.number(),
    retransmitted: z.number(),
    unacknowledged: z.number(),
  }),
  report("counts", { interface: interfaceCountsSchema.optional(), tcp: z.array(tcpInfoSchema), clock: z.number() }),
  report("call", { start: z.number(), end: z.number() }),
  report("transfer", { seconds: z.number(), tcp: z.array(tcpInfoSchema), host: z.record(z.string(), z.number()) }),
  report("done", {}),
  report(
    "stopped",
    rankTraceSchema.pick({ stoppedAt: true, runningSince: true, cpuWaitSeconds: true, cpuTurns: true }).shape,
  ),
]);

export type ReportName = z.infer<typeof reportSchema>["event"];
export type Report<Name extends ReportName = ReportName> = Extract<z.infer<typeof reportSchema>, { event: Name }>;
