import { randomNormal } from "d3-random";
import { seededChance } from "../../chance/chance.ts";
import { matrixFromRows } from "../../estimators/linalg/matrix.ts";

export const training = (rows, target, seed = 1) => ({
  features: matrixFromRows(rows),
  target: Float64Array.from(target),
  seed,
});

/** Uniform features, and `signal` of them plus normal noise. */
export function drawProblem(count, columns, signal, noise, seed = 1) {
  const chance = seededChance(seed, "problem");
  const normal = randomNormal.source(chance)();
  const rows = Array.from({ length: count }, () => Array.from({ length: columns }, chance));
  return {
    rows,
    ...training(
      rows,
      rows.map((row) => signal(row) + noise * normal()),
    ),
  };
}

export const worstGap = (ours, theirs) =>
  Math.max(...Array.from(ours, (value: number, row) => Math.abs(value - theirs[row])));
