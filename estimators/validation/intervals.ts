import { DataError } from "../regression/learner.ts";

/** What to add to a prediction for the ends of its 90 % interval, for predictions up to `upTo`. The last has no end. */
export interface IntervalBand {
  readonly upTo: number;
  readonly below: number;
  readonly above: number;
}

/** One residual in this many lies beyond each end. */
const TAIL_ODDS = 20;
const ROWS_A_BAND = 250;
const MOST_BANDS = 8;

/**
 * Conformal intervals from held-out predictions, calibrated apart for each band of predicted values, because errors
 * seldom have one size throughout (Boström and Johansson, "Mondrian conformal regressors", 2020).
 */
export function calibrateIntervals(heldOut: Float64Array, actual: Float64Array): IntervalBand[] {
  const rows = actual.length;
  if (rows < TAIL_ODDS - 1)
    throw new DataError(`expected at least ${TAIL_ODDS - 1} rows to calibrate a 90 % interval, got ${rows}`);
  const order = [...heldOut.keys()].sort((a, b) => heldOut[a]! - heldOut[b]!);
  const size = Math.max(ROWS_A_BAND, Math.floor(rows / MOST_BANDS));
  const bands: IntervalBand[] = [];
  for (let start = 0, end = 0; start < rows; start = end) {
    // Equal predictions can't be told apart later, so they share a band.
    for (end = start + size; end < rows && heldOut[order[end]!] === heldOut[order[end - 1]!];) end++;
    if (rows - end < size) end = rows;
    const residuals = Float64Array.from(order.slice(start, end), (row) => actual[row]! - heldOut[row]!).sort();
    const tail = Math.floor((residuals.length + 1) / TAIL_ODDS);
    bands.push({
      upTo: heldOut[order[end - 1]!]!,
      below: Math.min(residuals[tail - 1]!, 0),
      above: Math.max(residuals.at(-tail)!, 0),
    });
  }
  return bands;
}

export const intervalAt = (bands: readonly IntervalBand[], prediction: number): IntervalBand =>
  bands.find(({ upTo }) => prediction <= upTo) ?? bands.at(-1)!;
