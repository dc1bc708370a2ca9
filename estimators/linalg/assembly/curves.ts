import { addProduct } from "./lanes";

const STEP_BITS = 11;
const STEPS = 1 << STEP_BITS;
/** 2^(step / STEPS). */
const POWERS = memory.data(8 * STEPS, 8);
for (let step = 0; step < STEPS; step++) store<f64>(POWERS + 8 * step, Math.exp((Math.LN2 * step) / STEPS));

/**
 * exp(factor x), in place, to 1e-14 (Tang, 1989): the power of two goes to the exponent's bits, the next bits of its
 * fraction to a table, and what is left to four terms of Taylor's series.
 */
function exponential(values: usize, factor: f64, length: usize): void {
  const toSteps = f64x2.splat((factor * STEPS) / Math.LN2);
  // The limits keep products of results clear of overflow, and of subnormal numbers, which are slow.
  const limit = f64x2.splat(200 * STEPS);
  // Adding 1.5 * 2^52 rounds to a whole number and leaves it in the low bits.
  const rounder = f64x2.splat(6755399441055744.0);
  const stepSize = Math.LN2 / STEPS;
  const first = f64x2.splat(stepSize);
  const second = f64x2.splat((stepSize * stepSize) / 2);
  const third = f64x2.splat((stepSize * stepSize * stepSize) / 6);
  const floor = f64x2.neg(limit);
  for (let at = values; at < values + (length << 3); at += 16) {
    const steps = f64x2.pmin(f64x2.pmax(f64x2.mul(toSteps, v128.load(at)), floor), limit);
    const whole = f64x2.add(steps, rounder);
    const rest = f64x2.sub(steps, f64x2.sub(whole, rounder));
    const power = i64x2.add(
      v128.load64_lane(
        tableEntry(i32x4.extract_lane(whole, 2)),
        v128.load64_zero(tableEntry(i32x4.extract_lane(whole, 0))),
        1,
      ),
      i64x2.shl(i64x2.shr_u(whole, STEP_BITS), 52),
    );
    const series = addProduct(f64x2.mul(first, rest), f64x2.mul(rest, rest), addProduct(second, third, rest));
    v128.store(at, addProduct(power, power, series));
  }
}

function tableEntry(steps: i32): usize {
  return POWERS + ((steps & (STEPS - 1)) << 3);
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
