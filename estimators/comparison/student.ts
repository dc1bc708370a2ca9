/** P(|T| > t) for Student's t with a whole number of degrees of freedom (Abramowitz and Stegun 26.7.3 and 26.7.4). */
export function studentTail(t: number, freedom: number): number {
  const angle = Math.atan(Math.abs(t) / Math.sqrt(freedom));
  const cosine = Math.cos(angle);
  const odd = freedom % 2;
  let sum = 0;
  for (let power = odd, term = odd ? cosine : 1; power <= freedom - 2; power += 2) {
    sum += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  const within = odd ? (2 / Math.PI) * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum;
  return Math.min(1, Math.max(0, 1 - within));
}

const known = new Map<number, number>();

/** How many standard errors a 95 % interval reaches on each side. */
export function studentReach95(freedom: number): number {
  if (!known.has(freedom)) {
    let [low, high] = [1.9, 13];
    while (high - low > 1e-9) {
      const middle = (low + high) / 2;
      if (studentTail(middle, freedom) > 0.05) low = middle;
      else high = middle;
    }
    known.set(freedom, high);
  }
  return known.get(freedom)!;
}
