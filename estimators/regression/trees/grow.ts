import type { TreeLimits } from "../method.ts";
import type { Tree } from "./tree.ts";

/** A leaf that may yet split. It holds the splitter's rows from `start` up to `end`. */
export class Bud {
  mean = 0;
  /** The best split found, and by how much it lowers the squared error; 0 if there is none. */
  gain = 0;
  feature = 0;
  threshold = 0;
  leftCount = 0;

  constructor(
    readonly node: number,
    readonly start: number,
    readonly end: number,
    readonly depth: number,
  ) {}
}

/** How a kind of tree chooses its splits. */
export interface Splitter {
  readonly rows: Int32Array;
  /** Records the best split in the bud. */
  search(bud: Bud, target: Float64Array, minLeaf: number): void;
  /** Moves the left child's rows ahead of the right child's. `last` says that neither will be searched. */
  divide(bud: Bud, last: boolean): void;
}

/** A rival must gain this much more to win, so that rounding, and with it the choice of units, settles no tie. */
export const CLEARLY = 1 + 1e-9;

/** Sets the bud's mean, and says whether its targets differ by more than rounding. */
function measure(bud: Bud, rows: Int32Array, target: Float64Array): boolean {
  const first = target[rows[bud.start]!]!;
  let total = 0;
  let distance = 0;
  for (let index = bud.start + 1; index < bud.end; index++) {
    const offset = target[rows[index]!]! - first;
    total += offset;
    distance += Math.abs(offset);
  }
  bud.mean = first + total / (bud.end - bud.start);
  return distance > 1e-14 * Math.abs(first) * (bud.end - bud.start);
}

function takeBest(buds: Bud[]): Bud {
  let best = 0;
  for (let index = 1; index < buds.length; index++) if (buds[index]!.gain > buds[best]!.gain * CLEARLY) best = index;
  return buds.splice(best, 1)[0]!;
}

/**
 * CART's growth by squared error (Breiman, Friedman, Olshen and Stone, 1984), without pruning. Gives a function that
 * grows one tree a call, reusing its room, and tells `onLeaf` of each finished leaf.
 */
export function treeGrower(limits: TreeLimits, mostRows: number, onLeaf?: (leaf: Bud) => void) {
  const { minLeaf, maxDepth = Infinity, maxLeaves = Infinity } = limits;
  const room = 2 * Math.min(mostRows, maxLeaves, 2 ** maxDepth);
  const feature = new Uint16Array(room);
  const value = new Float64Array(room);
  const left = new Int32Array(room);

  function close(bud: Bud): void {
    feature[bud.node] = left[bud.node] = 0;
    value[bud.node] = bud.mean;
    onLeaf?.(bud);
  }

  function open(bud: Bud, buds: Bud[], splitter: Splitter, target: Float64Array, last: boolean): void {
    const mixed = measure(bud, splitter.rows, target);
    if (mixed && !last && bud.end - bud.start >= 2 * minLeaf) splitter.search(bud, target, minLeaf);
    if (bud.gain > 0) buds.push(bud);
    else close(bud);
  }

  return (splitter: Splitter, count: number, target: Float64Array): Tree => {
    const buds: Bud[] = [];
    let nodes = 1;
    open(new Bud(0, 0, count, 0), buds, splitter, target, room <= 2);
    for (let leaves = 2; buds.length > 0 && leaves <= maxLeaves; leaves++) {
      const bud = maxLeaves === Infinity ? buds.pop()! : takeBest(buds);
      const depth = bud.depth + 1;
      const last = depth >= maxDepth || leaves === maxLeaves;
      const middle = bud.start + bud.leftCount;
      feature[bud.node] = bud.feature;
      value[bud.node] = bud.threshold;
      left[bud.node] = nodes;
      splitter.divide(bud, last);
      open(new Bud(nodes++, bud.start, middle, depth), buds, splitter, target, last);
      open(new Bud(nodes++, middle, bud.end, depth), buds, splitter, target, last);
    }
    buds.forEach(close);
    return { feature: feature.slice(0, nodes), value: value.slice(0, nodes), left: left.slice(0, nodes) };
  };
}

/** 1/n for each count of rows; looking it up is faster than dividing. */
export function reciprocals(most: number): Float64Array {
  const table = new Float64Array(most + 1);
  for (let count = 1; count <= most; count++) table[count] = 1 / count;
  return table;
}
