import { z } from "zod";

const trafficSchema = z.object({
  sentPackets: z.number(),
  receivedPackets: z.number(),
  sentBytes: z.number(),
});

/** What the harness saw of the link around one live attempt, whatever the workload. */
export const readingSchema = z.object({
  /** Round trips on the job's own connection, before loss was switched on. */
  rttSamplesMs: z.array(z.number()),
  /** The path's own RTT, which no emulator can take away. */
  baseRttMs: z.number(),
  /** The loss rate in force, where the device could only come near the one asked for. */
  appliedLossPercent: z.number().optional(),
  /** Counted on the two hosts' data interfaces while the workload ran. */
  traffic: z.object({ forward: trafficSchema, reverse: trafficSchema }).optional(),
  /** Whether the kernel could carry an earlier connection's window and RTT into this one. */
  tcpMetrics: z.enum(["disabled", "flushed", "kept"]),
  /** True if the emulator's settings were not the same after the workload as before. */
  settingsChanged: z.boolean(),
  /** How much the emulator's counters grew. */
  emulatorCounters: z.record(z.string(), z.number()),
  /** How much the counters of each listed switch port grew. */
  switchCounters: z.record(z.string(), z.record(z.string(), z.number())).optional(),
});
export type Reading = Readonly<z.infer<typeof readingSchema>>;
