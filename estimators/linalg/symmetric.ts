import { addressOf, allocate, copyIn, reserve, simd, withScratch } from "./simd.ts";

// Every vector here lives in the kernels' memory. A symmetric matrix is the lower triangle of a square, by rows.

/** Entries of each column that are multiplied at a time, so that all columns' pieces stay in the cache. */
const GRAM_PIECE = 256;

/** The products of every pair of `count` columns. */
export function gram(columns: Float64Array, length: number, count: number): Float64Array {
  const kernels = simd();
  const products = allocate(count * count);
  const out = products.byteOffset;
  for (let from = 0; from < length; from += GRAM_PIECE)
    for (let row = 0; row < count; row += 2)
      kernels.addGramRows(out, columns.byteOffset, length, count, row, from, Math.min(from + GRAM_PIECE, length));
  return products;
}

/** The product of each of `count` columns with one vector. */
export function columnProducts(columns: Float64Array, count: number, vector: Float64Array): Float64Array {
  const kernels = simd();
  const { length, byteOffset } = vector;
  const products = reserve(count);
  for (let column = 0; column < count; column++)
    products[column] = kernels.dot(addressOf(columns, column * length), byteOffset, length);
  return products;
}

/** The Cholesky factor of matrix + ridge I. Rounding can't take a pivot below the ridge, which must be positive. */
export function cholesky(matrix: Float64Array, size: number, ridge: number): Float64Array {
  const kernels = simd();
  const factor = copyIn(matrix);
  const first = factor.byteOffset;
  for (let row = 0; row < size; row++) {
    const start = first + 8 * row * size;
    kernels.solveLower(first, size, start, row);
    const pivot = factor[row * size + row]! - kernels.dot(start, start, row);
    factor[row * size + row] = Math.sqrt(Math.max(pivot + ridge, ridge));
  }
  return factor;
}

/** Solves L L' x = right. */
export function solveCholesky(factor: Float64Array, right: Float64Array): Float64Array {
  const solution = copyIn(right);
  simd().solveLower(factor.byteOffset, right.length, solution.byteOffset, right.length);
  simd().solveUpper(factor.byteOffset, right.length, solution.byteOffset);
  return solution;
}

export interface Tridiagonal {
  readonly diagonal: Float64Array;
  /** The square of the entry that joins each row to the next. The last is the border's squared length. */
  readonly couplings: Float64Array;
}

/** Householder's reduction, in a basis whose last vector points along `border`. Overwrites the matrix. */
export function tridiagonalise(matrix: Float64Array, border: Float64Array): Tridiagonal {
  return withScratch((kernels) => {
    const size = border.length;
    const diagonal = new Float64Array(size);
    const couplings = new Float64Array(size);
    const normal = copyIn(border);
    const [matrixAt, normalAt, scratchAt] = [matrix.byteOffset, normal.byteOffset, reserve(size).byteOffset];
    for (let last = size - 1; last >= 0; last--) {
      const square = kernels.dot(normalAt, normalAt, last + 1);
      couplings[last] = square;
      if (last > 0 && square > 1e-200) {
        const norm = normal[last]! < 0 ? -Math.sqrt(square) : Math.sqrt(square);
        const scale = 1 / Math.sqrt(square + norm * normal[last]!);
        normal[last]! += norm;
        for (let index = 0; index <= last; index++) normal[index]! *= scale;
        kernels.reflect(matrixAt, size, normalAt, scratchAt, last + 1);
      }
      diagonal[last] = matrix[last * size + last]!;
      for (let index = 0; index < last; index++) normal[index] = matrix[last * size + index]!;
    }
    return { diagonal, couplings };
  });
}
