import { z } from "zod";

/** One socket's TCP_INFO. Counters that the host's kernel lacks are left out. */
export const tcpInfoSchema = z.object({
  congestionControl: z.string(),
  mssBytes: z.number(),
  rttUs: z.number(),
  rttVarUs: z.number(),
  rtoUs: z.number(),
  windowPackets: z.number(),
  unackedPackets: z.number(),
  retransmits: z.number(),
  bytesAcked: z.number().optional(),
  bytesReceived: z.number().optional(),
  segmentsOut: z.number().optional(),
  segmentsIn: z.number().optional(),
  minRttUs: z.number().optional(),
  dataSegmentsIn: z.number().optional(),
  dataSegmentsOut: z.number().optional(),
  /** Retransmits that the peer had already received. */
  needlessRetransmits: z.number().optional(),
  outOfOrderPackets: z.number().optional(),
  timeouts: z.number().optional(),
  timeoutRecoveries: z.number().optional(),
});
export type TcpInfo = Readonly<z.infer<typeof tcpInfoSchema>>;

/** What one rank saw. Times are seconds from the start that both ranks of a pair agreed on. */
export const rankTraceSchema = z.object({
  /** The start and end of each finished call. */
  calls: z.array(z.tuple([z.number(), z.number()])),
  /** The start of a call that was still running at `stoppedAt`. */
  runningSince: z.number().optional(),
  stoppedAt: z.number(),
  /** How long the rank was ready to run but had no CPU, and how often it got one. */
  cpuWaitSeconds: z.number(),
  cpuTurns: z.number(),
  tcpBefore: z.array(tcpInfoSchema),
  tcpAfter: z.array(tcpInfoSchema),
});
export type RankTrace = Readonly<z.infer<typeof rankTraceSchema>>;
