import type { Chance } from "../../../chance/chance.ts";
import { type Matrix, rowNumbers } from "../../linalg/matrix.ts";
import { allocate, evenLength, reserve, simd } from "../../linalg/simd.ts";
import { type Bud, CLEARLY, type Splitter } from "./grow.ts";

/** Steps of the golden ratio turn one uniform draw into one for each feature, well spread. */
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

/**
 * Draws one threshold a feature and keeps the best (Geurts, Ernst and Wehenkel, "Extremely randomized trees", 2006).
 * It lives until the enclosing scratch ends.
 */
export class RandomSplitter implements Splitter {
  readonly rows: Int32Array;
  readonly #features: number;
  readonly #width: number;
  readonly #chance: Chance;
  readonly #table: Float64Array;
  readonly #thresholds: Float64Array;
  readonly #tallies: Float64Array;
  readonly #offsets: Float64Array;
  readonly #at: Readonly<Record<"rows" | "table" | "thresholds" | "tallies" | "offsets", number>>;
  #firstFeature = 0;

  constructor({ rows, columns, data }: Matrix, chance: Chance) {
    const width = (this.#width = evenLength(columns));
    this.#features = columns;
    this.#chance = chance;
    this.#table = allocate(rows * width);
    for (let row = 0; row < rows; row++)
      for (let column = 0; column < columns; column++)
        this.#table[row * width + column] = data[row * columns + column]!;
    this.#thresholds = allocate(width);
    this.#tallies = reserve(2 * width);
    this.#offsets = reserve(rows);
    const { buffer, byteOffset } = reserve(rows);
    this.rows = new Int32Array(buffer, byteOffset, rows);
    this.rows.set(rowNumbers(rows));
    this.#at = {
      rows: byteOffset,
      table: this.#table.byteOffset,
      thresholds: this.#thresholds.byteOffset,
      tallies: this.#tallies.byteOffset,
      offsets: this.#offsets.byteOffset,
    };
  }

  search(bud: Bud, target: Float64Array, minLeaf: number): void {
    const { rows } = this;
    const { start, mean } = bud;
    const count = bud.end - start;
    const features = this.#features;
    const width = this.#width;
    const at = this.#at;
    for (let index = 0; index < count; index++) this.#offsets[index] = target[rows[start + index]!]! - mean;
    for (let feature = 0, share = this.#chance(); feature < features; feature++, share += GOLDEN_STEP)
      this.#thresholds[feature] = share - Math.floor(share);
    simd().placeThresholds(at.thresholds, at.table, width, at.rows + 4 * start, count);
    simd().sumBelow(at.tallies, at.thresholds, at.table, width, at.rows + 4 * start, count, at.offsets);

    // Small nodes tie often. Taking turns to go first keeps ties from all falling to one feature.
    let feature = (this.#firstFeature = (this.#firstFeature + 1) % features);
    for (let turn = 0; turn < features; turn++, feature = feature + 1 < features ? feature + 1 : 0) {
      const leftCount = this.#tallies[feature]!;
      const leftSum = this.#tallies[width + feature]!;
      if (leftCount < minLeaf || count - leftCount < minLeaf) continue;
      // A split that gains nothing itself may open the way to one that does.
      const gain = (leftSum * leftSum * count) / (leftCount * (count - leftCount)) + 1e-300;
      if (gain > bud.gain * CLEARLY) {
        bud.gain = gain;
        bud.feature = feature;
        bud.threshold = this.#thresholds[feature]!;
        bud.leftCount = leftCount | 0;
      }
    }
  }

  divide({ start, end, feature, threshold }: Bud): void {
    const { rows } = this;
    const table = this.#table;
    const width = this.#width;
    for (let index = start, left = start; index < end; index++) {
      const row = rows[index]!;
      rows[index] = rows[left]!;
      rows[left] = row;
      left += +(table[row * width + feature]! <= threshold);
    }
  }
}
