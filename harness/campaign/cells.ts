import { seededChance, shuffled } from "../../chance/chance.ts";
import { MAX_CELLS, type Axis, type Campaign } from "../records/campaign.ts";
import { makeCell, type Cell, type CellContent } from "../records/cell.ts";
import { InputError } from "../records/input-error.ts";
import { WORKLOADS } from "./workloads/workloads.ts";

type Range = Exclude<Axis, unknown[]>;
type Values = readonly unknown[] | Range;
type Point<Axes> = { [Key in keyof Axes]: Extract<Axes[Key], readonly unknown[]>[number] };

function axesOf(campaign: Campaign) {
  const orUnset = <T>(values: T | undefined): T | readonly undefined[] => values ?? [undefined];
  return {
    rttMs: orUnset(campaign.rttMs),
    percent: campaign.lossPercent,
    distribution: campaign.rttMs ? campaign.lossDistribution : campaign.lossDistribution.slice(0, 1),
    direction: campaign.rttMs ? campaign.lossDirection : campaign.lossDirection.slice(0, 1),
    rateMbps: orUnset(campaign.rateMbps),
    jitterMs: orUnset(campaign.jitterMs),
    messageBytes: campaign.messageBytes,
    congestionControl: orUnset(campaign.congestionControl),
  };
}

function valueAt(values: Values, share: number): unknown {
  if (!("from" in values)) return values[Math.floor(share * values.length)];
  const { from, to, scale } = values;
  return Number((scale === "log" ? from * (to / from) ** share : from + (to - from) * share).toPrecision(4));
}

/** Latin hypercube (McKay, Beckman and Conover 1979): each axis gets one draw from each of `count` equal slices. */
function samplePoints<Axes extends Record<string, Values>>(axes: Axes, count: number, seed: number): Point<Axes>[] {
  const columns = Object.entries(axes).map(([key, values]) => {
    const chance = seededChance(seed, "sample", key);
    const draws = Array.from({ length: count }, (_, slice) => valueAt(values, (slice + chance()) / count));
    return [key, shuffled(draws, chance)] as const;
  });
  const point = (row: number): unknown => Object.fromEntries(columns.map(([key, draws]) => [key, draws[row]]));
  return Array.from({ length: count }, (_, row) => point(row) as Point<Axes>);
}

function gridPoints<Axes extends Record<string, Values>>(axes: Axes): Point<Axes>[] {
  return Object.entries(axes).reduce(
    (points, [key, values]) =>
      points.flatMap((point) => (values as unknown[]).map((value) => ({ ...point, [key]: value }))),
    [{} as Point<Axes>],
  );
}

/** A campaign's cells, in no promised order. */
export function campaignCells(campaign: Campaign): Cell[] {
  const { sample, replicates, seed, gaussianDeviation, burstPackets } = campaign;
  const axes = axesOf(campaign);
  const count =
    replicates * (sample ?? Object.values(axes).reduce((size, values) => size * (values as unknown[]).length, 1));
  if (count > MAX_CELLS) {
    throw new InputError(`Campaign "${campaign.name}" has ${count} cells; at most ${MAX_CELLS} are allowed.`);
  }
  const seen = new Map<string, number>();
  return (sample ? samplePoints(axes, sample, seed) : gridPoints(axes)).flatMap((point) => {
    const { rttMs, rateMbps, jitterMs, percent, distribution, direction } = point;
    const loss = { percent, distribution, direction, gaussianDeviation, burstPackets };
    const content: Omit<CellContent, "replicate"> = {
      condition: rttMs === undefined ? undefined : { rttMs, rateMbps, jitterMs, loss },
      workload: WORKLOADS[campaign.workload].fromCampaign(campaign, point),
    };
    // A sample can draw one point twice; that is one more replicate of it.
    const key = JSON.stringify(content);
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + replicates);
    return Array.from({ length: replicates }, (_, index) =>
      makeCell({ ...content, replicate: earlier + index + 1 }, seed),
    );
  });
}
