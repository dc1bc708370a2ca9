import { minimise } from "../../linalg/minimise.ts";
import { withScratch } from "../../linalg/simd.ts";
import type { Sample } from "../scaling.ts";
import { factorise } from "./evidence.ts";

export interface Hyperparameters {
  readonly lengthScale: number;
  readonly noiseRatio: number;
}

interface Trial extends Hyperparameters {
  readonly cost: number;
  readonly rank: number;
}

const MOST_LENGTH_SCALE = 1000;
/** A rough search runs on this many rows, and a close one on as many as make rows × rank² about `WORK`. */
const ROUGH_ROWS = 500;
const WORK = 1e9;
/** Below this rank a second look is cheap. */
const LOW_RANK = 32;

function attempt(sample: Sample, lengthScale: number, guessedRatio: number): Trial {
  return withScratch(() => {
    const { noiseRatio, cost, kernel } = factorise(sample, lengthScale, guessedRatio);
    return { lengthScale, noiseRatio, cost, rank: kernel.pivots.length };
  });
}

/** The nearest maximum of the marginal likelihood, sought in steps of `factor`. */
function climb(sample: Sample, first: Hyperparameters, factor: number, least: number): Trial {
  let best: Trial = { ...first, cost: Infinity, rank: 0 };
  function cost(logScale: number): number {
    const trial = attempt(sample, Math.exp(logScale), best.noiseRatio);
    if (trial.cost < best.cost) best = trial;
    return trial.cost;
  }
  const bounds = { least: Math.log(least), most: Math.log(MOST_LENGTH_SCALE) };
  minimise(cost, {
    ...bounds,
    start: Math.log(first.lengthScale),
    step: Math.log(factor),
    tolerance: 0.03,
    costTolerance: 0.02,
  });
  return best;
}

/** Maximises the marginal likelihood: on the whole sample if that is cheap, and otherwise on rows from `draw`. */
export function chooseLengthScale(sample: Sample, draw: (rows: number) => Sample, least: number): Hyperparameters {
  const subset = (rows: number): Sample => (rows < sample.rows ? draw(rows) : sample);
  const rough = subset(ROUGH_ROWS);
  const start = Math.max(Math.sqrt(sample.dimensions), least);
  let best = climb(rough, { lengthScale: start, noiseRatio: 0.3 }, 2, least);

  // Fine structure looks like noise from a long length scale, and has a maximum of its own.
  const shorter = Math.min(best.lengthScale, start) / 8;
  if (best.rank < LOW_RANK && shorter > least) {
    const trial = attempt(rough, shorter, best.noiseRatio);
    if (trial.cost < best.cost) best = climb(rough, trial, 2, least);
  }
  if (rough === sample) return best;
  return climb(subset(Math.max(3 * ROUGH_ROWS, Math.floor(WORK / (2 * best.rank) ** 2))), best, 1.3, least);
}
