import { z } from "zod";

export const LOSS_DISTRIBUTIONS = ["periodic", "uniform", "poisson", "gaussian", "bursty"] as const;
export type LossDistribution = (typeof LOSS_DISTRIBUTIONS)[number];

/** Forward is from a link's first host to its second. */
export const DIRECTIONS = ["forward", "reverse"] as const;
export type Direction = (typeof DIRECTIONS)[number];
export const LOSS_DIRECTIONS = ["both", ...DIRECTIONS] as const;

const lossSchema = z.object({
  /** Of the packets in each affected direction. */
  percent: z.number(),
  distribution: z.enum(LOSS_DISTRIBUTIONS),
  direction: z.enum(LOSS_DIRECTIONS),
  seed: z.number(),
  /** For the gaussian law: the gaps' deviation as a share of their mean. */
  gaussianDeviation: z.number(),
  /** For the bursty law: the mean length of a run of drops. */
  burstPackets: z.number(),
});
export type Loss = Readonly<z.infer<typeof lossSchema>>;

export const conditionSchema = z.object({
  rttMs: z.number(),
  loss: lossSchema,
  rateMbps: z.number().optional(),
  /** Each packet's one-way delay varies evenly by up to this much either way. */
  jitterMs: z.number().optional(),
});

/** What an emulator puts on a link. */
export type Condition = Readonly<z.infer<typeof conditionSchema>>;

export const lossPercentIn = (loss: Loss | undefined, direction: Direction): number =>
  loss && (loss.direction === "both" || loss.direction === direction) ? loss.percent : 0;
