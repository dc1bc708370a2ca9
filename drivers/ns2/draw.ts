import type { Chance } from "../../chance/chance.ts";

export interface Draw {
  readonly uniform: (least: number, most: number) => number;
  /** Every order of magnitude is as likely as the next. */
  readonly logUniform: (least: number, most: number) => number;
  /** From 0 to `count` − 1. */
  index(count: number): number;
  oneOf<T>(items: readonly T[]): T;
  happens(probability: number): boolean;
}

export const drawing = (chance: Chance): Draw => ({
  uniform: (least, most) => least + chance() * (most - least),
  logUniform: (least, most) => least * (most / least) ** chance(),
  index: (count) => Math.floor(chance() * count),
  oneOf: (items) => items[Math.floor(chance() * items.length)]!,
  happens: (probability) => chance() < probability,
});
