const GOLDEN = (3 - Math.sqrt(5)) / 2;

interface Point {
  readonly x: number;
  readonly cost: number;
}

export interface Search {
  readonly start: number;
  readonly step: number;
  readonly least: number;
  readonly most: number;
  /** The search ends when a parabola through close points promises a move or a gain smaller than these. */
  readonly tolerance: number;
  readonly costTolerance: number;
}

/** Walks downhill to bracket a minimum, then closes in by parabolas, with golden sections as the safeguard (Brent, 1973). */
export function minimise(cost: (x: number) => number, search: Search): number {
  const { least, most, tolerance, costTolerance } = search;
  const probe = (wanted: number): Point => {
    const x = Math.min(Math.max(wanted, least), most);
    return { x, cost: cost(x) };
  };
  let behind = probe(search.start);
  let best = probe(behind.x + (behind.x + search.step > most ? -search.step : search.step));
  if (best.cost > behind.cost) [behind, best] = [best, behind];
  let ahead: Point;
  for (let growth = 1; ; growth = 1.5) {
    if (best.x === least || best.x === most) return best.x;
    ahead = probe(best.x + growth * (best.x - behind.x));
    if (ahead.cost >= best.cost) break;
    [behind, best] = [best, ahead];
  }

  let [left, right] = behind.x < ahead.x ? [behind, ahead] : [ahead, behind];
  for (let turn = 0; turn < 30; turn++) {
    const [leftGap, rightGap] = [best.x - left.x, right.x - best.x];
    const [leftSlope, rightSlope] = [(best.cost - left.cost) / leftGap, (right.cost - best.cost) / rightGap];
    const curvature = (rightSlope - leftSlope) / (leftGap + rightGap);
    let move = -(leftSlope + curvature * leftGap) / (2 * curvature);
    const settled = Math.abs(move) < tolerance || curvature * move * move < costTolerance;
    if (!(curvature > 0) || leftGap + rightGap < 2 * tolerance) break;
    if (settled && Math.max(leftGap, rightGap) < 10 * tolerance) break;
    if (settled || turn % 3 === 2) move = rightGap > leftGap ? GOLDEN * rightGap : -GOLDEN * leftGap;
    const next = probe(best.x + move);
    if (next.cost < best.cost) [left, best, right] = move < 0 ? [left, next, best] : [best, next, right];
    else [left, right] = move < 0 ? [next, right] : [left, next];
  }
  return best.x;
}
