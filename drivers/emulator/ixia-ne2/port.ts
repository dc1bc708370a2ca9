import { z } from "zod";
import { lossPercentIn, type Direction, type Loss } from "../condition.ts";
import { dropInterval } from "../drop-interval.ts";
import type { Delay } from "../emulator.ts";
import { flatten } from "../flatten.ts";
import type { IxiaNe2Config } from "./config.ts";

/** A distance stands for the time that light takes through that much fibre. */
const MS_PER_UNIT = { KM: 5e-3, M: 5e-6, S: 1e3, MS: 1, US: 1e-3, NS: 1e-6 };
/** A device may round a delay to its own clock. */
const READ_BACK_TOLERANCE = 0.002;

const amount = z.number().min(0).optional();
const delaySchema = z.object({
  enabled: z.boolean(),
  delay: amount,
  units: z.enum(["KM", "M", "S", "MS", "US", "NS"]).optional(),
  pdvMode: z
    .string()
    .regex(/^\w{1,32}$/)
    .optional(),
});
const dropSchema = z.object({
  enabled: z.boolean(),
  rdmSel: z
    .object({
      dist: z.enum(["PERIODIC", "UNIFORM", "GAUSSIAN", "POISSON"]).optional(),
      interval: amount,
      burstlen: amount,
      stddev: amount,
    })
    .optional(),
});

/** The only settings of a port's default profile that the driver ever writes. Parsing strips all others. */
export const ownedSchema = z.object({ ethernetDelay: delaySchema, packetDrop: dropSchema });
export type Owned = Readonly<z.infer<typeof ownedSchema>>;
export const PARTS = ["ethernetDelay", "packetDrop"] as const;
export type Part = (typeof PARTS)[number];

export const portSchema = z.object({
  defaultProfile: z.looseObject({ ethernetDelay: delaySchema.loose(), packetDrop: dropSchema.loose() }),
  profiles: z.array(z.looseObject({})).default([]),
  policer: z.unknown().optional(),
});
export type Port = Readonly<z.infer<typeof portSchema>>;

export function delayPart({ addedRttMs }: Delay): Owned["ethernetDelay"] {
  const delay = Number((addedRttMs / 2).toFixed(3));
  return delay > 0 ? { enabled: true, delay, units: "MS", pdvMode: "NONE" } : { enabled: false };
}

export function dropPart(
  loss: Loss | undefined,
  direction: Direction,
  { stddevUnit }: IxiaNe2Config,
): Owned["packetDrop"] {
  const percent = lossPercentIn(loss, direction);
  if (!loss || percent === 0) return { enabled: false };
  const interval = dropInterval(percent);
  const stddev = Number((loss.gaussianDeviation * (stddevUnit === "packets" ? interval : 100)).toFixed(3));
  const dist = loss.distribution.toUpperCase();
  return dropSchema.parse({
    enabled: true,
    rdmSel: { dist, interval, burstlen: 1, ...(dist === "GAUSSIAN" && { stddev }) },
  });
}

/** Whether a part has every value that `wanted` names. */
export function holds(present: Owned[Part], wanted: Owned[Part]): boolean {
  const leaves = new Map(flatten(present));
  return flatten(wanted).every(([path, leaf]) =>
    typeof leaf === "number"
      ? Math.abs(Number(leaves.get(path)) - leaf) <= READ_BACK_TOLERANCE
      : leaves.get(path) === leaf,
  );
}

/** How much each part impairs, to compare two of a kind. What can't be told counts as the worst. */
export function weights({ ethernetDelay, packetDrop }: Owned): Record<Part, number> {
  const { delay = Infinity, units = "S", pdvMode } = ethernetDelay;
  const { burstlen = Infinity, interval = 1 } = packetDrop.rdmSel ?? {};
  return {
    ethernetDelay: !ethernetDelay.enabled ? 0 : pdvMode === "NONE" ? delay * MS_PER_UNIT[units] : Infinity,
    packetDrop: packetDrop.enabled ? burstlen / interval : 0,
  };
}
