import { z } from "zod";

export const importedWorkloadSchema = z.object({
  kind: z.literal("imported"),
  source: z.enum(["table", "imb-sendrecv", "imb-pingpong", "osu-latency"]),
  messageBytes: z.number().optional(),
});

export const importedObservationSchema = z.object({
  kind: z.literal("imported"),
  repeats: z.array(z.object({ seconds: z.number(), censored: z.boolean() })),
});
