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

/** A = H A H on the leading block, where H = I - v v' and |v|² = 2 (Golub and Van Loan, section 8.3.1). */
export function reflect(matrix: usize, size: usize, v: usize, w: usize, length: usize): void {
  for (let i: usize = 0; i < length; i++) {
    const row = matrix + ((i * size) << 3);
    const vi = load<f64>(v + (i << 3));
    const vs = f64x2.splat(vi);
    let total = f64x2.splat(0);
    let at: usize = 0;
    for (; at + 16 <= i << 3; at += 16) {
      const entries = v128.load(row + at);
      total = addProduct(total, entries, v128.load(v + at));
      v128.store(w + at, addProduct(v128.load(w + at), entries, vs));
    }
    let wi = sum(total) + load<f64>(row + (i << 3)) * vi;
    if (at < i << 3) {
      wi += load<f64>(row + at) * load<f64>(v + at);
      store<f64>(w + at, load<f64>(w + at) + load<f64>(row + at) * vi);
    }
    store<f64>(w + (i << 3), wi);
  }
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
