/** Each unit's size in its family's smallest or plainest unit. */
type Family = Readonly<Record<string, number>>;

const TIME: Family = {
  ns: 1e-9,
  us: 1e-6,
  µs: 1e-6,
  μs: 1e-6,
  ms: 1e-3,
  msec: 1e-3,
  s: 1,
  sec: 1,
  seconds: 1,
  min: 60,
  h: 3600,
};
const SHARE: Family = { "%": 0.01 };
const SIZE: Family = { b: 1, bytes: 1, kib: 1024, mib: 1024 ** 2, gib: 1024 ** 3 };
const SPEED: Family = Object.fromEntries(
  ["", "k", "m", "g"].flatMap((prefix, power) => ["bps", "b/s", "bit/s"].map((unit) => [prefix + unit, 1000 ** power])),
);

/** A column's name ends in its unit. */
const ENDINGS: readonly (readonly [RegExp, Family, number])[] = [
  [/ ms$/, TIME, 1e-3],
  [/ us$/, TIME, 1e-6],
  [/ (s|seconds)$/, TIME, 1],
  [/ percent$/, SHARE, 0.01],
  [/ (rate|fraction)$/, SHARE, 1],
  [/ bytes$/, SIZE, 1],
  [/ bps$/, SPEED, 1],
  [/ kbps$/, SPEED, 1e3],
  [/ mbps$/, SPEED, 1e6],
  [/ gbps$/, SPEED, 1e9],
];

/** What turns a number written in `unit` into the unit of the column `name`, if the two measure the same thing. */
export function unitFactor(name: string, unit: string): number | undefined {
  const words = ` ${name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").replaceAll("%", " percent")}`
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trimEnd();
  const [, family, size] = ENDINGS.find(([ending]) => ending.test(words)) ?? [];
  // MB/s is bytes, eight times Mb/s.
  if (/B(\/s|ps)$/.test(unit)) return undefined;
  const key = unit.toLowerCase();
  return family && size && Object.hasOwn(family, key) ? family[key]! / size : undefined;
}
