import { z } from "zod";
import { DIRECTIONS, LOSS_DISTRIBUTIONS } from "../../drivers/emulator/condition.ts";
import { hostFactsSchema } from "../../drivers/mpi/host-facts.ts";

const lossCheckSchema = z.object({
  distribution: z.enum(LOSS_DISTRIBUTIONS),
  direction: z.enum(DIRECTIONS),
  requestedPercent: z.number(),
  sentPackets: z.number(),
  droppedPackets: z.number(),
  passed: z.boolean(),
});
/** One loss setting, tried with a train of numbered packets. */
export type LossCheck = Readonly<z.infer<typeof lossCheckSchema>>;

export const linkRecordSchema = z.object({
  link: z.string(),
  openedAt: z.string(),
  mpiwanVersion: z.string(),
  nodeVersion: z.string(),
  emulator: z.object({
    driver: z.string(),
    /** The driver that could not be reached, when this one is its fallback. */
    fallbackFor: z.string().optional(),
    facts: z.record(z.string(), z.string()),
  }),
  hosts: z.array(hostFactsSchema),
  lanes: z.number(),
  baseRttMs: z.number(),
  lossChecks: z.array(lossCheckSchema),
});
/** What a link was, each time that a run opened it. */
export type LinkRecord = Readonly<z.infer<typeof linkRecordSchema>>;
