import { addProduct, sum } from "./lanes";
import { addScaled, dot } from "./products";

// Square matrices are stored by rows, `size` doubles apart. Only the lower triangle is read or written.

export function solveLower(matrix: usize, size: usize, x: usize, length: usize): void {
  for (let i: usize = 0; i < length; i++) {
    const row = matrix + ((i * size) << 3);
    store<f64>(x + (i << 3), (load<f64>(x + (i << 3)) - dot(row, x, i)) / load<f64>(row + (i << 3)));
  }
}

export function solveUpper(matrix: usize, size: usize, x: usize): void {
  for (let i = size; i-- > 0;) {
    const row = matrix + ((i * size) << 3);
    const value = load<f64>(x + (i << 3)) / load<f64>(row + (i << 3));
    store<f64>(x + (i << 3), value);
    addScaled(x, row, -value, i);
  }
}

/** w = A v on the leading block. Rows go in pairs, which halves the traffic to w and keeps two sums in flight. */
function symmetricProduct(matrix: usize, size: usize, v: usize, w: usize, length: usize): void {
  let i: usize = 0;
  for (; i + 2 <= length; i += 2) {
    const end = i << 3;
    const upper = matrix + size * end;
    const lower = upper + (size << 3);
    const vUpper = v128.load64_splat(v + end);
    const vLower = v128.load64_splat(v + end, 8);
    let upperSum = f64x2.splat(0);
    let lowerSum = upperSum;
    for (let at: usize = 0; at < end; at += 16) {
      const a = v128.load(upper + at);
      const b = v128.load(lower + at);
      const vs = v128.load(v + at);
      upperSum = addProduct(upperSum, a, vs);
      lowerSum = addProduct(lowerSum, b, vs);
      v128.store(w + at, addProduct(addProduct(v128.load(w + at), a, vUpper), b, vLower));
    }
    // The 2 by 2 block on the diagonal.
    const corner = v128.load64_lane(lower + end, v128.load64_zero(upper + end), 1);
    store<f64>(w + end, sum(addProduct(upperSum, corner, v128.load(v + end))));
    store<f64>(w + end, sum(addProduct(lowerSum, v128.load(lower + end), v128.load(v + end))), 8);
  }
  if (i == length) return;
  const last = matrix + ((i * size) << 3);
  addScaled(w, last, load<f64>(v + (i << 3)), i);
  store<f64>(w + (i << 3), dot(last, v, length));
}

/** A = H A H on the leading block, where H = I - v v' and |v|² = 2 (Golub and Van Loan, section 8.3.1). */
export function reflect(matrix: usize, size: usize, v: usize, w: usize, length: usize): void {
  symmetricProduct(matrix, size, v, w, length);
  addScaled(w, v, -dot(v, w, length) / 2, length);
  for (let i: usize = 0; i < length; i++) {
    const row = matrix + ((i * size) << 3);
    const vi = v128.load64_splat(v + (i << 3));
    const wi = v128.load64_splat(w + (i << 3));
    let at: usize = 0;
    for (; at < i << 3; at += 16) {
      const change = addProduct(f64x2.mul(vi, v128.load(w + at)), wi, v128.load(v + at));
      v128.store(row + at, f64x2.sub(v128.load(row + at), change));
    }
    if (at == i << 3) store<f64>(row + at, load<f64>(row + at) - 2 * load<f64>(v + at) * load<f64>(w + at));
  }
}
