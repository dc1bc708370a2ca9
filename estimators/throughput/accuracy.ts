import { deviation, extent, mean, quantileOfSorted } from "../linalg/statistics.ts";

/** A prediction within this factor of the truth is TCP-friendly. */
export const FRIENDLY_FACTOR = 1.78;
/** One beyond this factor is bad: an underestimate or an overestimate. */
export const BAD_FACTOR = 3;

export interface Spread {
  readonly mean: number;
  readonly stdev: number;
  readonly min: number;
  readonly max: number;
}

/** The measures of El Khayat et al., Sections 3.2 and 5.1. Shares run from 0 to 1. */
export interface Accuracy {
  /** In (Mb/s)². */
  readonly mse: number;
  readonly r2: number;
  /** Predicted over real. */
  readonly ratio: Spread;
  /** The ratio or its inverse, whichever is larger. */
  readonly absoluteRatio: Spread & { readonly median: number; readonly p99: number };
  readonly unfriendlyShare: number;
  readonly underShare: number;
  readonly overShare: number;
}

function spreadOf(values: Float64Array): Spread {
  const { least, most } = extent(values);
  return { mean: mean(values), stdev: deviation(values), min: least, max: most };
}

/** Both sides must be above 0, or a ratio has no meaning. */
export function accuracyOf(predictedBps: Float64Array, realBps: Float64Array): Accuracy {
  const ratios = predictedBps.map((predicted, row) => predicted / realBps[row]!);
  const absolute = ratios.map((ratio) => Math.max(ratio, 1 / ratio)).sort();
  const squaredError = mean(predictedBps.map((predicted, row) => (predicted - realBps[row]!) ** 2));
  const share = (values: Float64Array, counts: (value: number) => boolean): number =>
    values.filter(counts).length / values.length;
  return {
    mse: squaredError / 1e12,
    r2: 1 - squaredError / deviation(realBps) ** 2,
    ratio: spreadOf(ratios),
    absoluteRatio: {
      ...spreadOf(absolute),
      median: quantileOfSorted(absolute, 0.5),
      p99: quantileOfSorted(absolute, 0.99),
    },
    unfriendlyShare: share(absolute, (ratio) => ratio > FRIENDLY_FACTOR),
    underShare: share(ratios, (ratio) => ratio < 1 / BAD_FACTOR),
    overShare: share(ratios, (ratio) => ratio > BAD_FACTOR),
  };
}
