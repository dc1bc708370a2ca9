import { addProduct } from "./lanes";

function line(intercept: f64, slope: f64, x: v128): v128 {
  return addProduct(f64x2.splat(intercept), f64x2.splat(slope), x);
}

/** exp(factor x), in place, to 1e-14: k ln 2 + r is split off, and Taylor's series in r is summed by Estrin's scheme. */
function exponential(values: usize, factor: f64, length: usize): void {
  const factors = f64x2.splat(factor);
  // Adding 1.5 * 2^52 rounds to a whole number and leaves it in the low bits.
  const rounder = f64x2.splat(6755399441055744.0);
  for (let at = values; at < values + (length << 3); at += 16) {
    // The limits keep products of results clear of overflow, and of subnormal numbers, which are slow.
    const x = f64x2.pmin(f64x2.pmax(f64x2.mul(factors, v128.load(at)), f64x2.splat(-150)), f64x2.splat(150));
    const shifted = addProduct(rounder, x, f64x2.splat(Math.LOG2E));
    const r = addProduct(x, f64x2.sub(shifted, rounder), f64x2.splat(-Math.LN2));
    const r2 = f64x2.mul(r, r);
    const r4 = f64x2.mul(r2, r2);
    const low = addProduct(f64x2.add(f64x2.splat(1), r), r2, line(1.0 / 2, 1.0 / 6, r));
    const middle = addProduct(line(1.0 / 24, 1.0 / 120, r), r2, line(1.0 / 720, 1.0 / 5040, r));
    const high = addProduct(line(1.0 / 40320, 1.0 / 362880, r), r2, line(1.0 / 3628800, 1.0 / 39916800, r));
    v128.store(at, i64x2.add(addProduct(low, r4, addProduct(middle, r4, high)), i64x2.shl(shifted, 52)));
  }
}

export function gaussian(out: usize, columns: usize, length: usize, point: usize, count: usize, gamma: f64): void {
  const stride = length << 3;
  let at: usize = 0;
  for (; at + 64 <= stride; at += 64) {
    let a = f64x2.splat(0),
      b = a,
      c = a,
      d = a;
    for (let column: usize = 0, from = columns + at; column < count; column++, from += stride) {
      const centre = v128.load64_splat(point + (column << 3));
      a = addSquare(a, v128.load(from), centre);
      b = addSquare(b, v128.load(from, 16), centre);
      c = addSquare(c, v128.load(from, 32), centre);
      d = addSquare(d, v128.load(from, 48), centre);
    }
    v128.store(out + at, a);
    v128.store(out + at, b, 16);
    v128.store(out + at, c, 32);
    v128.store(out + at, d, 48);
  }
  for (; at < stride; at += 16) {
    let a = f64x2.splat(0);
    for (let column: usize = 0; column < count; column++)
      a = addSquare(a, v128.load(columns + column * stride + at), v128.load64_splat(point + (column << 3)));
    v128.store(out + at, a);
  }
  exponential(out, -gamma, length);
}

function addSquare(total: v128, a: v128, b: v128): v128 {
  const difference = f64x2.sub(a, b);
  return addProduct(total, difference, difference);
}

export function tanh(values: usize, length: usize): void {
  const one = f64x2.splat(1);
  exponential(values, 2, length);
  for (let at = values; at < values + (length << 3); at += 16)
    v128.store(at, f64x2.div(f64x2.sub(v128.load(at), one), f64x2.add(v128.load(at), one)));
}

export function tanhSlope(out: usize, values: usize, factor: f64, length: usize): void {
  const factors = f64x2.splat(factor);
  for (let at: usize = 0; at < length << 3; at += 16) {
    const value = v128.load(values + at);
    v128.store(out + at, f64x2.mul(factors, f64x2.sub(f64x2.splat(1), f64x2.mul(value, value))));
  }
}
