import { createHash } from "node:crypto";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

/** Draws the next number in [0, 1). d3-random's distributions take one as their `source`. */
export type Chance = () => number;

type Label = string | number;

const digest = (parts: readonly Label[]): Buffer => createHash("sha256").update(JSON.stringify(parts)).digest();

/** A 32-bit seed for one purpose, independent of the seeds that other labels give. */
export const deriveSeed = (seed: number, ...labels: readonly Label[]): number =>
  digest([seed, ...labels]).readUInt32BE();

export function seededChance(seed: number, ...labels: readonly Label[]): Chance {
  // Hashed, because the generator's streams for seeds 1, 2 and 3 start almost alike.
  const state = digest([seed, ...labels]);
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => state.readInt32BE(offset)));
  return () => uniformFloat64(generator);
}

/** Fisher-Yates, on a copy. */
export function shuffled<T>(items: Iterable<T>, chance: Chance): T[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const pick = Math.floor(chance() * (last + 1));
    [result[last], result[pick]] = [result[pick]!, result[last]!];
  }
  return result;
}
