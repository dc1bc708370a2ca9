import { type Chance, seededChance, shuffled } from "../../chance/chance.ts";
import { rowNumbers, selectRows, selectValues } from "../linalg/matrix.ts";
import { DataError, type Training } from "../regression/learner.ts";

export interface Fold {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

/** Numbers labels, such as cells, links or topologies, from 0 in the order in which they first appear. */
export function groupNumbers(labels: ArrayLike<string | number>): Int32Array {
  const numbers = new Map<string | number, number>();
  return Int32Array.from(labels, (label) => numbers.get(label) ?? numbers.set(label, numbers.size).size - 1);
}

/** Deals shuffled groups, or without groups rows, to `count` folds; to fewer if there are fewer to deal. */
export function makeFolds(rows: number, count: number, seed: number, groups?: ArrayLike<number>): Fold[] {
  const all = rowNumbers(rows);
  const groupOf = groups ? groupNumbers(groups) : all;
  const groupCount = groupOf.reduce((most, group) => Math.max(most, group + 1), 0);
  if (groupCount < 2)
    throw new DataError(`expected at least 2 ${groups ? "groups of rows" : "rows"} to hold out, got ${groupCount}`);
  const places = shuffled(rowNumbers(groupCount), seededChance(seed, "folds"));
  return Array.from({ length: Math.min(count, groupCount) }, (_, fold) => ({
    train: all.filter((row) => places[groupOf[row]!]! % count !== fold),
    test: all.filter((row) => places[groupOf[row]!]! % count === fold),
  }));
}

export function selectTraining({ features, target, seed, groups }: Training, rows: Int32Array): Training {
  return {
    features: selectRows(features, rows),
    target: selectValues(target, rows),
    seed,
    groups: groups && Array.from(rows, (row) => groups[row]!),
  };
}

/** At most `count` rows, drawn without replacement and left in order (Knuth's algorithm S). */
export function drawRows(rows: number, count: number, chance: Chance): Int32Array {
  if (count >= rows) return rowNumbers(rows);
  const drawn = new Int32Array(count);
  for (let row = 0, taken = 0; taken < count; row++) if (chance() * (rows - row) < count - taken) drawn[taken++] = row;
  return drawn;
}
