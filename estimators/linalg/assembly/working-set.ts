import { addProduct } from "./lanes";

// The two scans of an SMO step. A new best is rare, so the lanes only test for one and scalar code records it.

export function stepAndFindRising(
  residuals: usize,
  first: usize,
  second: usize,
  step: f64,
  rise: usize,
  length: usize,
): i32 {
  const steps = f64x2.splat(step);
  let best = f64x2.splat(-Infinity);
  let found = -1;
  for (let at: usize = 0; at < length << 3; at += 16) {
    const residual = addProduct(
      v128.load(residuals + at),
      steps,
      f64x2.sub(v128.load(second + at), v128.load(first + at)),
    );
    v128.store(residuals + at, residual);
    const pull = f64x2.add(residual, v128.load(rise + at));
    if (v128.any_true(f64x2.gt(pull, best))) {
      const lane = betterLane(pull);
      best = spread(pull, lane);
      found = i32(at >> 3) + lane;
    }
  }
  return found;
}

export function findFalling(
  residuals: usize,
  fall: usize,
  kernel: usize,
  top: f64,
  tolerance: f64,
  length: usize,
): i32 {
  const zero = f64x2.splat(0);
  const tops = f64x2.splat(top);
  const one = f64x2.splat(1 + 1e-12);
  let best = zero;
  let widest = zero;
  let found = -1;
  for (let at: usize = 0; at < length << 3; at += 16) {
    const gap = f64x2.pmax(zero, f64x2.sub(tops, f64x2.add(v128.load(residuals + at), v128.load(fall + at))));
    const square = f64x2.mul(gap, gap);
    const curvature = f64x2.sub(one, v128.load(kernel + at));
    widest = f64x2.pmax(widest, gap);
    if (v128.any_true(f64x2.gt(square, f64x2.mul(best, curvature)))) {
      const gain = f64x2.div(square, curvature);
      const lane = betterLane(gain);
      best = spread(gain, lane);
      found = i32(at >> 3) + lane;
    }
  }
  return v128.any_true(f64x2.gt(widest, f64x2.splat(tolerance))) ? found : -1;
}

function betterLane(pair: v128): i32 {
  return i32(f64x2.extract_lane(pair, 1) > f64x2.extract_lane(pair, 0));
}

function spread(pair: v128, lane: i32): v128 {
  return f64x2.splat(lane ? f64x2.extract_lane(pair, 1) : f64x2.extract_lane(pair, 0));
}
