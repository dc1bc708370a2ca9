import { readFileSync } from "node:fs";

/** A `byteOffset` into the kernels' memory, which `allocate` hands out. */
type Address = number;

/**
 * The inner loops, compiled from assembly/. `columns` are `count` vectors, end to end. Every `length` must be
 * even, except in dot, addScaled and the triangular routines.
 */
export interface Kernels {
  dot(a: Address, b: Address, length: number): number;
  /** out += factor x */
  addScaled(out: Address, x: Address, factor: number, length: number): void;
  /** out = a b, entry by entry */
  multiply(out: Address, a: Address, b: Address, length: number): void;
  /** out += the weighted sum of the columns */
  addColumns(out: Address, columns: Address, length: number, weights: Address, count: number): void;
  addGramRows(
    out: Address,
    columns: Address,
    length: number,
    count: number,
    row: number,
    from: number,
    to: number,
  ): void;
  /** x = L⁻¹ x, with the first `length` rows of L */
  solveLower(matrix: Address, size: number, x: Address, length: number): void;
  /** x = L'⁻¹ x */
  solveUpper(matrix: Address, size: number, x: Address): void;
  /** Applies a Householder reflection to both sides of a symmetric matrix's leading block. */
  reflect(matrix: Address, size: number, v: Address, scratch: Address, length: number): void;
  /** out = exp(-gamma d²), where d is each row's distance from the point */
  gaussian(out: Address, columns: Address, length: number, point: Address, count: number, gamma: number): void;
  tanh(values: Address, length: number): void;
  /** out = factor (1 - values²) */
  tanhSlope(out: Address, values: Address, factor: number, length: number): void;
  /** Turns each column's share, from 0 to 1, into the value that far through its range in the listed rows. */
  placeThresholds(shares: Address, table: Address, width: number, rows: Address, count: number): void;
  /** For each column, how many listed rows are at or below its threshold; then the sums of those rows' `values`. */
  sumBelow(
    tallies: Address,
    thresholds: Address,
    table: Address,
    width: number,
    rows: Address,
    count: number,
    values: Address,
  ): void;
  /** residuals -= step (first - second); gives the row where residual + rise is greatest, or -1 */
  stepAndFindRising(
    residuals: Address,
    first: Address,
    second: Address,
    step: number,
    rise: Address,
    length: number,
  ): number;
  /** The row whose fall gains most beside the row of `kernel`, or -1 if no gap to `top` exceeds the tolerance */
  findFalling(
    residuals: Address,
    fall: Address,
    kernel: Address,
    top: number,
    tolerance: number,
    length: number,
  ): number;
}

interface Memory {
  readonly buffer: SharedArrayBuffer;
  grow(pages: number): void;
}

// TypeScript declares this global only together with the DOM's.
declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number; shared: boolean }) => Memory;
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { readonly exports: Kernels };
};

const PAGE_BYTES = 65_536;
const MOST_PAGES = 32_768;

let machine: { readonly kernels: Kernels; readonly memory: Memory; buffer: SharedArrayBuffer } | undefined;
let top = PAGE_BYTES;

function start(): NonNullable<typeof machine> {
  // Shared only because views of shared memory outlive its growth. Each thread has its own.
  const memory = new WebAssembly.Memory({ initial: 64, maximum: MOST_PAGES, shared: true });
  const code = readFileSync(new URL(import.meta.resolve("#package/dist/estimators/linalg/kernels.wasm")));
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(code), { env: { memory } });
  return { kernels: exports, memory, buffer: memory.buffer };
}

export const simd = (): Kernels => (machine ??= start()).kernels;

/** Runs synchronous work, and takes back what it allocated. Results must be copied out, with `slice`. */
export function withScratch<T>(work: (kernels: Kernels) => T): T {
  const mark = top;
  try {
    return work(simd());
  } finally {
    top = mark;
  }
}

/** Room that holds leftovers, for a caller that writes before it reads. Unused room costs no memory. */
export function reserve(length: number): Float64Array {
  const current = (machine ??= start());
  const offset = top;
  top += Math.ceil(length / 2) * 16;
  if (top > current.buffer.byteLength) {
    current.memory.grow(Math.ceil((top - current.buffer.byteLength) / PAGE_BYTES));
    current.buffer = current.memory.buffer;
  }
  return new Float64Array(current.buffer, offset, length);
}

export const allocate = (length: number): Float64Array => reserve(length).fill(0);

/** A copy that the kernels can reach, padded with zeros to `length`. */
export function copyIn(values: ArrayLike<number>, length = values.length): Float64Array {
  const copy = reserve(length);
  copy.set(values);
  return copy.fill(0, values.length);
}

export const evenLength = (length: number): number => length + (length % 2);

export const addressOf = (vector: Float64Array, index: number): Address => vector.byteOffset + 8 * index;
