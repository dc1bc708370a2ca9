import { columnsOf, type Matrix } from "../linalg/matrix.ts";
import { evenLength, reserve } from "../linalg/simd.ts";
import { deviation, extent, mean, quantileOfSorted, skewness } from "../linalg/statistics.ts";
import type { Training } from "./learner.ts";
import type { SmoothMethod } from "./method.ts";

/** Maps a column to mean 0 and deviation 1. */
export interface Scale {
  /** If above 0, a value first becomes asinh(value / knee): linear below the knee, and logarithmic above it. */
  readonly knee: number;
  readonly centre: number;
  /** 0 for a constant column, which maps to 0. */
  readonly spread: number;
}

export interface Scaling {
  readonly features: readonly Scale[];
  readonly target: Scale;
}

const HEAVY_SKEWNESS = 2;
const KNEE_QUANTILE = 0.1;
/** Scores are rounded to this grid, so that iterative learners get the very same numbers whatever the units. */
const STEPS_PER_DEVIATION = 2 ** 26;
/** Far beyond any training row, and far short of overflow when squared. */
const FURTHEST_SCORE = 1e12;

function plainScale(values: Float64Array, knee = 0): Scale {
  const centre = mean(values);
  const spread = deviation(values, centre);
  // Values that differ only by rounding are a constant.
  return { knee, centre, spread: spread > 1e-14 * Math.abs(centre) ? spread : 0 };
}

function compressingScale(values: Float64Array): Scale {
  const skew = skewness(values);
  if (!(skew > HEAVY_SKEWNESS) || extent(values).least < 0) return plainScale(values);
  const knee = quantileOfSorted(values.filter((value) => value > 0).sort(), KNEE_QUANTILE);
  const compressed = values.map((value) => Math.asinh(value / knee));
  // A rare flag is skewed too, but compressing it changes nothing.
  return skewness(compressed) < 0.9 * skew ? plainScale(compressed, knee) : plainScale(values);
}

export const fitScaling = ({ compressTails }: SmoothMethod, { features, target }: Training): Scaling => ({
  features: columnsOf(features).map((column) => (compressTails ? compressingScale(column) : plainScale(column))),
  target: plainScale(target),
});

export function score({ knee, centre, spread }: Scale, value: number): number {
  if (spread === 0) return 0;
  const exact = ((knee > 0 ? Math.asinh(value / knee) : value) - centre) / spread;
  const bounded = Math.min(Math.max(exact, -FURTHEST_SCORE), FURTHEST_SCORE);
  return Math.floor(bounded * STEPS_PER_DEVIATION + 0.5) / STEPS_PER_DEVIATION;
}

export const unscore = ({ centre, spread }: Scale, value: number): number => centre + spread * value;

/** Writes one row's scores. */
export function scoreRow(scales: readonly Scale[], { columns, data }: Matrix, row: number, out: Float64Array): void {
  for (let column = 0; column < columns; column++) out[column] = score(scales[column]!, data[row * columns + column]!);
}

/** Scores in the kernels' memory, a column at a time. A row of zeros pads an odd number of rows. */
export interface Sample {
  readonly rows: number;
  readonly length: number;
  readonly dimensions: number;
  readonly points: Float64Array;
  readonly target: Float64Array;
}

export function scoreSample(scaling: Scaling, { features, target }: Training, rows: ArrayLike<number>): Sample {
  const length = evenLength(rows.length);
  const scoreColumns = (scales: readonly Scale[], data: Float64Array): Float64Array => {
    const scores = reserve(length * scales.length);
    scales.forEach((scale, column) => {
      scores[(column + 1) * length - 1] = 0;
      for (let index = 0; index < rows.length; index++)
        scores[column * length + index] = score(scale, data[rows[index]! * scales.length + column]!);
    });
    return scores;
  };
  const points = scoreColumns(scaling.features, features.data);
  const dimensions = features.columns;
  return { rows: rows.length, length, dimensions, points, target: scoreColumns([scaling.target], target) };
}
