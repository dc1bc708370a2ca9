import { randomGeometric, randomNormal } from "d3-random";
import { seededChance, type Chance } from "../../chance/chance.ts";
import { lossPercentIn, type Direction, type Loss, type LossDistribution } from "./condition.ts";

/** Draws the distance from one dropped packet to the next: at least 1, and `mean` on average. */
type GapLaw = (mean: number, loss: Loss, chance: Chance) => () => number;

const GAP_LAWS: Readonly<Record<LossDistribution, GapLaw>> = {
  periodic: (mean) => () => mean,

  // Whole numbers from 1 to 2·mean − 1. Rounding that end by chance keeps the mean when it is not whole.
  uniform: (mean, _loss, chance) => () => 1 + Math.floor(chance() * Math.floor(2 * mean - 1 + chance())),

  // Each packet is dropped independently, which is a Poisson process in whole packets.
  poisson: (mean, _loss, chance) => randomGeometric.source(chance)(1 / mean),

  gaussian(mean, { gaussianDeviation }, chance) {
    const draw = randomNormal.source(chance)(mean, gaussianDeviation * mean);
    // Cut off on both sides, or the floor of 1 would raise the mean.
    return () => Math.min(2 * mean - 1, Math.max(1, draw()));
  },

  // Gilbert-Elliott, losing every packet in the bad state and none in the good.
  bursty(mean, { burstPackets }, chance) {
    if (mean === 1) return () => 1;
    const goodPackets = Math.max(1, burstPackets * (mean - 1));
    const goodRun = randomGeometric.source(chance)(1 / goodPackets);
    return () => (chance() < (mean - 1) / goodPackets ? 1 + goodRun() : 1);
  },
};

/** Gaps drawn and thrown away, so that packet 0 is as likely to be dropped as any other. */
const RUN_IN_GAPS = 20;

/** The numbers of the packets to drop in one direction, counting from 0, in order and without end. */
export function* dropPositions(loss: Loss | undefined, direction: Direction): Generator<number, void> {
  const percent = lossPercentIn(loss, direction);
  if (!loss || percent === 0) return;
  const mean = 100 / percent;
  const chance = seededChance(loss.seed, "drops", direction);
  const gap = GAP_LAWS[loss.distribution](mean, loss, chance);
  const runIn = RUN_IN_GAPS * (loss.distribution === "bursty" ? Math.ceil(loss.burstPackets) : 1);
  for (let position = -mean * (runIn + chance()); ; position += gap()) {
    if (position >= 0) yield Math.floor(position);
  }
}
