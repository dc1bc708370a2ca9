import type { Chance } from "../../../chance/chance.ts";
import { columnsOf, type Matrix, rowNumbers } from "../../linalg/matrix.ts";
import { type Bud, CLEARLY, type Splitter } from "./grow.ts";

/** Draws one threshold a feature and keeps the best (Geurts, Ernst and Wehenkel, "Extremely randomized trees", 2006). */
export class RandomSplitter implements Splitter {
  readonly rows: Int32Array;
  readonly #columns: readonly Float64Array[];
  readonly #chance: Chance;
  readonly #offsets: Float64Array;

  constructor(features: Matrix, chance: Chance) {
    this.rows = rowNumbers(features.rows);
    this.#columns = columnsOf(features);
    this.#chance = chance;
    this.#offsets = new Float64Array(features.rows);
  }

  search(bud: Bud, target: Float64Array, minLeaf: number): void {
    const { rows } = this;
    const { start, end, mean } = bud;
    const offsets = this.#offsets;
    for (let index = start; index < end; index++) offsets[index] = target[rows[index]!]! - mean;
    const features = this.#columns.length;
    const firstFeature = Math.floor(this.#chance() * features);
    // Any split of two rows is perfect, so the first feature that tells them apart will do.
    for (let turn = 0; turn < features && !(end - start === 2 && bud.gain > 0); turn++) {
      const feature = (firstFeature + turn) % features;
      const values = this.#columns[feature]!;
      let least = values[rows[start]!]!;
      let most = least;
      for (let index = start + 1; index < end; index++) {
        const value = values[rows[index]!]!;
        if (value < least) least = value;
        if (value > most) most = value;
      }
      if (least === most) continue;
      const threshold = least + this.#chance() * (most - least);
      let leftCount = 0;
      let leftSum = 0;
      for (let index = start; index < end; index++) {
        const step = +(values[rows[index]!]! <= threshold);
        leftCount += step;
        leftSum += step * offsets[index]!;
      }
      const rightCount = end - start - leftCount;
      if (leftCount < minLeaf || rightCount < minLeaf) continue;
      // A split that gains nothing itself may open the way to one that does.
      const gain = (leftSum * leftSum * (end - start)) / (leftCount * rightCount) + 1e-300;
      if (gain > bud.gain * CLEARLY) {
        bud.gain = gain;
        bud.feature = feature;
        bud.threshold = threshold;
        bud.leftCount = leftCount;
      }
    }
  }

  divide({ start, end, feature, threshold }: Bud): void {
    const { rows } = this;
    const values = this.#columns[feature]!;
    for (let index = start, left = start; index < end; index++) {
      const row = rows[index]!;
      rows[index] = rows[left]!;
      rows[left] = row;
      left += +(values[row]! <= threshold);
    }
  }
}
