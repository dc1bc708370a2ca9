export function mean(values: ArrayLike<number>): number {
  // Summed about the first value, so that a constant's mean is that constant exactly.
  const first = values[0]!;
  let total = 0;
  for (let index = 1; index < values.length; index++) total += values[index]! - first;
  return first + total / values.length;
}

/** The population standard deviation. */
export function deviation(values: ArrayLike<number>, centre = mean(values)): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += (values[index]! - centre) * (values[index]! - centre);
  return Math.sqrt(total / values.length);
}

export function skewness(values: ArrayLike<number>): number {
  const centre = mean(values);
  const spread = deviation(values, centre) || 1;
  let total = 0;
  for (let index = 0; index < values.length; index++) {
    const score = (values[index]! - centre) / spread;
    total += score * score * score;
  }
  return total / values.length;
}

/** Interpolates between neighbours. The values must be in ascending order. */
export function quantileOfSorted(sorted: ArrayLike<number>, share: number): number {
  const place = share * (sorted.length - 1);
  const below = sorted[Math.floor(place)]!;
  return below + (place % 1) * (sorted[Math.ceil(place)]! - below);
}

export function extent(values: ArrayLike<number>): { least: number; most: number } {
  let least = Infinity;
  let most = -Infinity;
  for (let index = 0; index < values.length; index++) {
    least = Math.min(least, values[index]!);
    most = Math.max(most, values[index]!);
  }
  return { least, most };
}

export function rootMeanSquareError(predicted: ArrayLike<number>, actual: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < actual.length; index++) total += (predicted[index]! - actual[index]!) ** 2;
  return Math.sqrt(total / actual.length);
}

export const median = (values: ArrayLike<number>): number => quantileOfSorted(Float64Array.from(values).sort(), 0.5);
