import { z } from "zod";
import { rankTraceSchema, tcpInfoSchema } from "./trace.ts";

const interfaceCountsSchema = z.object({ sentPackets: z.number(), receivedPackets: z.number(), sentBytes: z.number() });
export type InterfaceCounts = Readonly<z.infer<typeof interfaceCountsSchema>>;

const report = <Event extends string, Shape extends z.ZodRawShape>(event: Event, shape: Shape) =>
  z.object({ event: z.literal(event), rank: z.number(), ...shape });

/** The lines that a rank prints. */
export const reportSchema = z.discriminatedUnion("event", [
  report("error", { message: z.string() }),
  report("ready", { rttSamplesMs: z.array(z.number()), peerClockAhead: z.number() }),
  report("counts", { interface: interfaceCountsSchema.optional(), tcp: z.array(tcpInfoSchema), clock: z.number() }),
  report("call", { start: z.number(), end: z.number() }),
  report("done", {}),
  report(
    "stopped",
    rankTraceSchema.pick({ stoppedAt: true, runningSince: true, cpuWaitSeconds: true, cpuTurns: true }).shape,
  ),
]);

export type ReportName = z.infer<typeof reportSchema>["event"];
export type Report<Name extends ReportName = ReportName> = Extract<z.infer<typeof reportSchema>, { event: Name }>;
