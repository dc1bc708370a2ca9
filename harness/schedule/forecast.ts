import { expectedSeconds, spreadSeconds } from "../campaign/duration.ts";
import {
  measuringSeconds,
  openingSeconds as priorOpeningSeconds,
  planCampaign,
  settlingSeconds,
  type Plan,
  type PlanOptions,
} from "../campaign/plan.ts";
import type { CampaignSource } from "../inventory/read-campaign.ts";
import type { Cell } from "../records/cell.ts";
import { cellClass, OPENING, readHistory, type History, type Tally } from "./duration-history.ts";

/** The prior counts as this many earlier cells or openings. */
const PRIOR_WEIGHT = 0.5;
/** Any user may write to the history, so it moves a cell's time by no more than this factor. */
const MOST_FACTOR = 100;
const MOST_OPENING_SECONDS = 1800;

/** A plan whose durations have learnt from its links' earlier runs. */
export interface Forecast extends Plan {
  /** How many earlier cells the durations rest on. */
  readonly learntFromCells: number;
  readonly openingSeconds: number;
  readonly cellSeconds: (cell: Cell) => number;
}

const meanPrior = ({ priorSeconds, count }: Tally): number => priorSeconds / count;

/** For a cell of a new class: the class that is nearest in length, of its workload if there is one. */
function nearestTally(tallies: History, cell: Cell, prior: number): Tally | undefined {
  const distance = ([name, tally]: [string, Tally]): number =>
    Math.abs(Math.log(meanPrior(tally) / prior)) + (name.startsWith(cell.workload.kind) ? 0 : 100);
  return [...tallies].sort((a, b) => distance(a) - distance(b))[0]?.[1];
}

function learntCellSeconds(tallies: History, { links }: Plan): (cell: Cell) => number {
  const nearest = new Map<string, Tally | undefined>();
  return (cell) => {
    const prior = expectedSeconds(cell);
    // Measured times already hold the device's settling.
    const unlearnt = prior + settlingSeconds(cell, links);
    if (tallies.size === 0) return unlearnt;
    const name = cellClass(cell, prior);
    if (!nearest.has(name)) nearest.set(name, tallies.get(name) ?? nearestTally(tallies, cell, prior));
    const tally = nearest.get(name)!;
    const ratio = tally.seconds / tally.priorSeconds;
    // What short cells show beyond their prior is mostly the cost of a launch, which does not grow with a cell.
    const learnt =
      tallies.has(name) || prior < meanPrior(tally) ? prior * ratio : prior + (ratio - 1) * meanPrior(tally);
    const blended = (tally.count * learnt + PRIOR_WEIGHT * unlearnt) / (tally.count + PRIOR_WEIGHT);
    return Math.min(MOST_FACTOR * unlearnt, Math.max(prior / MOST_FACTOR, blended));
  };
}

/** Writes nothing. */
export function forecastPlan(plan: Plan, history: History = readHistory(plan)): Forecast {
  const tallies = new Map(
    [...history].filter(([name, tally]) => name !== OPENING && tally.count * tally.priorSeconds > 0),
  );
  const { count = 0, seconds = 0 } = history.get(OPENING) ?? {};
  const opening = (seconds * plan.links.length + PRIOR_WEIGHT * priorOpeningSeconds(plan)) / (count + PRIOR_WEIGHT);
  const openingSeconds = Math.min(MOST_OPENING_SECONDS, opening);
  const cellSeconds = learntCellSeconds(tallies, plan);
  const lengths = plan.cells.map(cellSeconds);
  return {
    ...plan,
    linkSeconds: spreadSeconds(lengths, 1),
    expectedSeconds: openingSeconds + measuringSeconds(lengths, plan.links),
    learntFromCells: Math.round([...tallies.values()].reduce((sum, tally) => sum + tally.count, 0)),
    openingSeconds,
    cellSeconds,
  };
}

/** Lists a campaign's cells and forecasts their duration from the links' earlier runs. Writes nothing. */
export const forecastCampaign = (source: CampaignSource, options: PlanOptions = {}): Forecast =>
  forecastPlan(planCampaign(source, options));
