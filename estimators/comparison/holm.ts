/** Holm's step-down correction (1979). Rejecting where these are at most α errs anywhere with a chance of at most α. */
export function holmAdjusted(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let largest = 0;
  [...pValues.keys()]
    .sort((a, b) => pValues[a]! - pValues[b]!)
    .forEach((index, rank) => {
      largest = Math.max(largest, (pValues.length - rank) * pValues[index]!);
      adjusted[index] = Math.min(1, largest);
    });
  return adjusted;
}
