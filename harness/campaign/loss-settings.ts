import { LOSS_DISTRIBUTIONS, type Loss } from "../../drivers/emulator/condition.ts";
import type { Cell } from "../records/cell.ts";

const MOST_SETTINGS = 24;

const lawOf = ({ distribution }: Loss): number => LOSS_DISTRIBUTIONS.indexOf(distribution);

/** Every loss setting of these cells; of a continuous design, an even spread over its laws and rates. */
export function lossSettings(cells: readonly Cell[]): Loss[] {
  const losses = cells.flatMap(({ condition }) => (condition && condition.loss.percent > 0 ? condition.loss : []));
  const distinct = [
    ...new Map(losses.map((loss) => [`${loss.distribution} ${loss.direction} ${loss.percent}`, loss])).values(),
  ];
  distinct.sort((a, b) => lawOf(a) - lawOf(b) || a.percent - b.percent);
  if (distinct.length <= MOST_SETTINGS) return distinct;
  const step = distinct.length / MOST_SETTINGS;
  return Array.from({ length: MOST_SETTINGS }, (_, index) => distinct[Math.floor((index + 0.5) * step)]!);
}
