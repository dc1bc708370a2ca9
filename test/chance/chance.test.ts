import { expect, test } from "vitest";
import { deriveSeed, seededChance, shuffled } from "../../chance/chance.ts";

test("a seed repeats its stream, and a label gives another", () => {
  const draw = (chance) => Array.from({ length: 5 }, chance);
  expect(draw(seededChance(7))).toEqual(draw(seededChance(7)));
  expect(draw(seededChance(7, "folds"))).not.toEqual(draw(seededChance(7)));
  expect(deriveSeed(7, "a")).not.toBe(deriveSeed(7, "b"));
});

test("the first draws of neighbouring seeds fill the unit interval evenly", () => {
  const tenths = Array(10).fill(0);
  for (let seed = 0; seed < 2000; seed++) tenths[Math.floor(seededChance(seed)() * 10)]++;
  for (const count of tenths) expect(Math.abs(count - 200)).toBeLessThan(55);
});

test("every order of three items is equally likely", () => {
  const chance = seededChance(1);
  const counts = new Map();
  for (let draw = 0; draw < 6000; draw++) {
    const order = shuffled("abc", chance).join("");
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect(counts.size).toBe(6);
  for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(120);
});
