import { allocate, reserve, simd } from "../../linalg/simd.ts";
import type { Sample } from "../scaling.ts";
import { kernelRows } from "./expansion.ts";

/**
 * A kernel matrix as L L', where L has few columns: the pivoted Cholesky factorisation (Harbrecht, Peters and
 * Schneider, 2012). It is the Nyström approximation on the pivot rows. It lives until the enclosing scratch ends.
 */
export class LowRankKernel {
  readonly pivots: number[] = [];
  /** L, a column at a time. */
  readonly columns: Float64Array;
  /** The trace of what L L' leaves out. */
  remainder: number;
  readonly #sample: Sample;
  readonly #mostRank: number;
  readonly #kernelRow: (row: number, out: number) => void;
  readonly #diagonal: Float64Array;
  readonly #weights: Float64Array;
  #next = 0;

  constructor(sample: Sample, gamma: number, mostRank: number) {
    this.#sample = sample;
    this.#mostRank = Math.min(mostRank, sample.rows);
    this.#kernelRow = kernelRows(sample, gamma);
    this.#diagonal = allocate(sample.length).fill(1, 0, sample.rows);
    this.#weights = reserve(this.#mostRank);
    this.columns = reserve(this.#mostRank * sample.length);
    this.remainder = sample.rows;
  }

  /** Whether no column can be added: the rank is at its limit, or what is left is rounding error. */
  get exhausted(): boolean {
    return this.pivots.length === this.#mostRank || this.#diagonal[this.#next]! < 1e-12;
  }

  extendTo(remainder: number): void {
    while (this.remainder > remainder && !this.exhausted) this.#addColumn();
  }

  #addColumn(): void {
    const { columns } = this;
    const { rows, length } = this.#sample;
    const diagonal = this.#diagonal;
    const weights = this.#weights;
    const pivot = this.#next;
    const rank = this.pivots.length;
    const start = rank * length;
    const address = columns.byteOffset + 8 * start;
    this.#kernelRow(pivot, address);
    for (let column = 0; column < rank; column++) weights[column] = -columns[column * length + pivot]!;
    simd().addColumns(address, columns.byteOffset, length, weights.byteOffset, rank);
    if (rows < length) columns[start + rows] = 0;

    const scale = 1 / Math.sqrt(diagonal[pivot]!);
    let remainder = 0;
    let greatest = -1;
    let next = 0;
    for (let row = 0; row < rows; row++) {
      const entry = (columns[start + row]! *= scale);
      const rest = (diagonal[row]! -= entry * entry);
      remainder += rest;
      if (rest > greatest) {
        greatest = rest;
        next = row;
      }
    }
    this.pivots.push(pivot);
    this.remainder = Math.max(remainder, 0);
    this.#next = next;
  }

  /** The pivots' rows of L: the Cholesky factor of the kernel among them. */
  pivotFactor(): Float64Array {
    const rank = this.pivots.length;
    const factor = allocate(rank * rank);
    for (let column = 0; column < rank; column++)
      for (let row = column; row < rank; row++)
        factor[row * rank + column] = this.columns[column * this.#sample.length + this.pivots[row]!]!;
    return factor;
  }
}
