import { addProduct, sum } from "./lanes";

export function dot(a: usize, b: usize, length: usize): f64 {
  const end = length << 3;
  let first = f64x2.splat(0);
  let second = first;
  let at: usize = 0;
  for (; at + 32 <= end; at += 32) {
    first = addProduct(first, v128.load(a + at), v128.load(b + at));
    second = addProduct(second, v128.load(a + at, 16), v128.load(b + at, 16));
  }
  let total = sum(f64x2.add(first, second));
  for (; at < end; at += 8) total += load<f64>(a + at) * load<f64>(b + at);
  return total;
}

export function addScaled(out: usize, x: usize, factor: f64, length: usize): void {
  const end = length << 3;
  const factors = f64x2.splat(factor);
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) v128.store(out + at, addProduct(v128.load(out + at), factors, v128.load(x + at)));
  if (at < end) store<f64>(out + at, load<f64>(out + at) + factor * load<f64>(x + at));
}

export function multiply(out: usize, a: usize, b: usize, length: usize): void {
  for (let at: usize = 0; at < length << 3; at += 16)
    v128.store(out + at, f64x2.mul(v128.load(a + at), v128.load(b + at)));
}

export function addColumns(out: usize, columns: usize, length: usize, weights: usize, count: usize): void {
  const stride = length << 3;
  let column: usize = 0;
  for (; column + 4 <= count; column += 4) {
    const a = columns + column * stride;
    const b = a + stride;
    const c = b + stride;
    const d = c + stride;
    const weight = weights + (column << 3);
    const wa = v128.load64_splat(weight);
    const wb = v128.load64_splat(weight, 8);
    const wc = v128.load64_splat(weight, 16);
    const wd = v128.load64_splat(weight, 24);
    for (let at: usize = 0; at < stride; at += 16) {
      const ab = addProduct(addProduct(v128.load(out + at), wa, v128.load(a + at)), wb, v128.load(b + at));
      v128.store(out + at, addProduct(addProduct(ab, wc, v128.load(c + at)), wd, v128.load(d + at)));
    }
  }
  for (; column < count; column++)
    addScaled(out, columns + column * stride, load<f64>(weights + (column << 3)), length);
}

function addEntry(out: usize, count: usize, row: usize, column: usize, pair: v128): void {
  const at = out + ((row * count + column) << 3);
  if (column <= row && row < count) store<f64>(at, load<f64>(at) + sum(pair));
}

/** Two rows of the Gram matrix, in tiles of 2 by 4 that fit the registers, over the entries from `from` to `to`. */
export function addGramRows(
  out: usize,
  columns: usize,
  length: usize,
  count: usize,
  row: usize,
  from: usize,
  to: usize,
): void {
  const stride = length << 3;
  const last = count - 1;
  const p = columns + row * stride;
  const q = columns + min(row + 1, last) * stride;
  for (let column: usize = 0; column <= min(row + 1, last); column += 4) {
    const a = columns + column * stride;
    const b = columns + min(column + 1, last) * stride;
    const c = columns + min(column + 2, last) * stride;
    const d = columns + min(column + 3, last) * stride;
    let pa = f64x2.splat(0),
      pb = pa,
      pc = pa,
      pd = pa,
      qa = pa,
      qb = pa,
      qc = pa,
      qd = pa;
    for (let at = from << 3; at < to << 3; at += 16) {
      const vp = v128.load(p + at);
      const vq = v128.load(q + at);
      let v = v128.load(a + at);
      pa = addProduct(pa, vp, v);
      qa = addProduct(qa, vq, v);
      v = v128.load(b + at);
      pb = addProduct(pb, vp, v);
      qb = addProduct(qb, vq, v);
      v = v128.load(c + at);
      pc = addProduct(pc, vp, v);
      qc = addProduct(qc, vq, v);
      v = v128.load(d + at);
      pd = addProduct(pd, vp, v);
      qd = addProduct(qd, vq, v);
    }
    addEntry(out, count, row, column, pa);
    addEntry(out, count, row, column + 1, pb);
    addEntry(out, count, row, column + 2, pc);
    addEntry(out, count, row, column + 3, pd);
    addEntry(out, count, row + 1, column, qa);
    addEntry(out, count, row + 1, column + 1, qb);
    addEntry(out, count, row + 1, column + 2, qc);
    addEntry(out, count, row + 1, column + 3, qd);
  }
}
