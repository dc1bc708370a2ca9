import { columnsOf, type Matrix } from "../../linalg/matrix.ts";
import { type Bud, CLEARLY, reciprocals, type Splitter } from "./grow.ts";

/** Writes the rows in the order of their values. A native sort and a search a row beat a sort with a comparator. */
function sortRows(values: Float64Array, order: Int32Array): void {
  const sorted = values.slice().sort();
  const taken = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row]!;
    let place = 0;
    for (let span = values.length; span > 1; span -= span >> 1)
      place += (span >> 1) & -+(sorted[place + (span >> 1) - 1]! < value);
    order[place + taken[place]!++] = row;
  }
}

/** Tries every threshold of every feature. Columns are sorted once, and each split keeps them in order. */
export class BestSplitter implements Splitter {
  /** One list of rows a feature, end to end. */
  readonly rows: Int32Array;
  readonly #sorted: Int32Array;
  readonly #columns: readonly Float64Array[];
  readonly #length: number;
  readonly #reciprocals: Float64Array;
  readonly #goesLeft: Uint8Array;
  readonly #spare: Int32Array;
  #firstFeature = 0;

  constructor(features: Matrix) {
    const length = (this.#length = features.rows);
    this.#columns = columnsOf(features);
    this.#sorted = new Int32Array(length * features.columns);
    this.#columns.forEach((column, index) => sortRows(column, this.#sorted.subarray(index * length)));
    this.rows = new Int32Array(this.#sorted.length);
    this.#reciprocals = reciprocals(length);
    this.#goesLeft = new Uint8Array(length);
    this.#spare = new Int32Array(length);
  }

  /** Readies a new tree, on each row once or as often as `copies` says; those may add up to the row count at most. */
  reset(copies?: Int32Array): void {
    const { rows } = this;
    const sorted = this.#sorted;
    if (!copies) return rows.set(sorted);
    for (let start = 0; start < sorted.length; start += this.#length)
      for (let from = start, to = start; from < start + this.#length; from++)
        for (let row = sorted[from]!, copy = copies[row]!; copy > 0; copy--) rows[to++] = row;
  }

  search(bud: Bud, target: Float64Array, minLeaf: number): void {
    // Small nodes tie often. Taking turns to go first keeps ties from all falling to one feature.
    const features = this.#columns.length;
    this.#firstFeature = (this.#firstFeature + 1) % features;
    for (let feature = this.#firstFeature; feature < features; feature++) this.#scan(bud, feature, target, minLeaf);
    for (let feature = 0; feature < this.#firstFeature; feature++) this.#scan(bud, feature, target, minLeaf);
  }

  #scan(bud: Bud, feature: number, target: Float64Array, minLeaf: number): void {
    const { rows } = this;
    const { mean } = bud;
    const values = this.#columns[feature]!;
    const inverse = this.#reciprocals;
    const count = bud.end - bud.start;
    const first = feature * this.#length + bud.start;
    if (values[rows[first]!] === values[rows[first + count - 1]!]) return;
    let toBeat = bud.gain * CLEARLY;
    let bestCount = 0;
    let leftSum = 0;
    for (let index = 0; index < minLeaf - 1; index++) leftSum += target[rows[first + index]!]! - mean;
    for (let leftCount = minLeaf; leftCount <= count - minLeaf; leftCount++) {
      const row = rows[first + leftCount - 1]!;
      leftSum += target[row]! - mean;
      const gain = leftSum * leftSum * (inverse[leftCount]! + inverse[count - leftCount]!);
      if (gain > toBeat && values[row]! < values[rows[first + leftCount]!]!) {
        toBeat = gain * CLEARLY;
        bestCount = leftCount;
      }
    }
    if (bestCount === 0) return;
    const below = values[rows[first + bestCount - 1]!]!;
    const above = values[rows[first + bestCount]!]!;
    // A shade past halfway, so that a value in the exact middle of a grid goes left in any units.
    const threshold = below + (above - below) * (CLEARLY / 2);
    bud.gain = toBeat / CLEARLY;
    bud.feature = feature;
    bud.threshold = threshold < above ? threshold : below;
    bud.leftCount = bestCount;
  }

  divide({ start, end, feature, leftCount }: Bud, last: boolean): void {
    const { rows } = this;
    const length = this.#length;
    const lists = last ? 1 : this.#columns.length;
    if (lists === 1 && feature === 0) return;
    const goesLeft = this.#goesLeft;
    const spare = this.#spare;
    const chosen = feature * length + start;
    for (let index = 0; index < end - start; index++) goesLeft[rows[chosen + index]!] = +(index < leftCount);
    for (let list = 0; list < lists; list++) {
      if (list === feature) continue;
      let left = list * length + start;
      let right = 0;
      // Writing to both sides and advancing one avoids a branch that can't be predicted.
      for (let index = left, stop = list * length + end; index < stop; index++) {
        const row = rows[index]!;
        const step = goesLeft[row]!;
        rows[left] = spare[right] = row;
        left += step;
        right += 1 - step;
      }
      for (let index = 0; index < right; index++) rows[left + index] = spare[index]!;
    }
  }
}
