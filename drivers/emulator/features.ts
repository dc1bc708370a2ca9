import { LOSS_DISTRIBUTIONS, type Condition } from "./condition.ts";

/** What a condition can ask of an emulator beyond a constant delay. */
export const FEATURES = [...LOSS_DISTRIBUTIONS, "lossDirection", "rateMbps", "jitterMs"] as const;
export type Feature = (typeof FEATURES)[number];

export const HARDWARE_FEATURES: readonly Feature[] = ["periodic", "uniform", "poisson", "gaussian", "lossDirection"];

export function featuresOf({ loss, rateMbps, jitterMs }: Condition): Feature[] {
  const asked: (Feature | false)[] = [
    loss.percent > 0 && loss.distribution,
    loss.percent > 0 && loss.direction !== "both" && "lossDirection",
    Boolean(rateMbps) && "rateMbps",
    Boolean(jitterMs) && "jitterMs",
  ];
  return asked.filter((feature) => feature !== false);
}
