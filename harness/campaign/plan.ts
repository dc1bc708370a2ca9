import { availableParallelism } from "node:os";
import { seededChance } from "../../chance/chance.ts";
import { unsupported } from "../../drivers/emulator/drivers.ts";
import { findLink, readInventory, type Inventory, type Link } from "../inventory/inventory.ts";
import { readCampaign, type CampaignSource } from "../inventory/read-campaign.ts";
import type { Campaign } from "../records/campaign.ts";
import type { Cell } from "../records/cell.ts";
import { InputError } from "../records/input-error.ts";
import { campaignCells } from "./cells.ts";
import { expectedSeconds, spreadSeconds } from "./duration.ts";
import { lossSettings } from "./loss-settings.ts";

const MAX_LANES = 128;
/** The other workloads keep packets flowing all the time, so fewer of them fit. */
const LOCAL_LANES_PER_CORE = { sendrecv: 24, "site-pair": 6, bulk: 6 };
/** The CPU time that one local job takes to start and end. */
const LOCAL_LAUNCH_SECONDS = 0.2;
/** Connecting to the hosts, building the probe and checking the loss settings. */
const OPENING_SECONDS = 5;

export interface PlanOptions {
  /** An inventory, or its file. By default ./inventory.yaml, else the built-in one. */
  readonly inventory?: string | Inventory | undefined;
  /** The links that share the cells; may be left out when the inventory has only one. */
  readonly links?: readonly string[] | undefined;
  /** How many cells the local testbed measures at once. Any other link has one lane. */
  readonly lanes?: number | undefined;
}

export interface PlannedLink extends Link {
  readonly lanes: number;
}

export interface Plan {
  readonly campaign: Campaign;
  readonly inventory: Inventory;
  readonly links: readonly PlannedLink[];
  /** In the order of measurement. */
  readonly cells: readonly Cell[];
  /** The cells' expected times added up, which is the duration on one lane. */
  readonly linkSeconds: number;
  readonly expectedSeconds: number;
}

/**
 * A seeded shuffle, so that a drift in the testbed does not line up with RTT or loss. Many lanes finish soonest when
 * the long cells start first, so then the shuffle only orders cells whose lengths are within a factor of 2.
 */
function inOrder(cells: readonly Cell[], seed: number, lanes: number): Cell[] {
  const rank = (cell: Cell): number =>
    seededChance(seed, "order", cell.id)() + (lanes > 1 ? Math.floor(Math.log2(expectedSeconds(cell))) : 0);
  return cells
    .map((cell) => ({ cell, rank: rank(cell) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ cell }) => cell);
}

export const laneCount = (links: readonly PlannedLink[]): number => links.reduce((sum, { lanes }) => sum + lanes, 0);

/** How long the links' devices take to settle after one change, on average. */
const settleSeconds = (links: readonly PlannedLink[]): number =>
  links.reduce((sum, { emulator }) => sum + ("settleSeconds" in emulator ? emulator.settleSeconds : 0), 0) /
  laneCount(links);

/** A cell changes the delay, and switches its loss on and off. */
export const settlingSeconds = ({ condition }: Cell, links: readonly PlannedLink[]): number =>
  settleSeconds(links) * (condition?.loss.percent ? 3 : 1);

export const openingSeconds = ({ cells, links }: Pick<Plan, "cells" | "links">): number =>
  OPENING_SECONDS + settleSeconds(links) * links.length * (2 + lossSettings(cells).length);

/** How long cells of these lengths take on these links, once they are open. */
export function measuringSeconds(cellSeconds: readonly number[], links: readonly PlannedLink[]): number {
  const launching = links.some((link) => link.between) ? 0 : cellSeconds.length * LOCAL_LAUNCH_SECONDS;
  return Math.max(launching / availableParallelism(), spreadSeconds(cellSeconds, laneCount(links)));
}

/** Lists a campaign's cells and forecasts their duration. Touches nothing. */
export function planCampaign(source: CampaignSource, options: PlanOptions = {}): Plan {
  const campaign = readCampaign(source);
  const inventory = readInventory(options.inventory);
  const cells = campaignCells(campaign);
  const { lanes: localLanes = Math.min(MAX_LANES, LOCAL_LANES_PER_CORE[campaign.workload] * availableParallelism()) } =
    options;
  if (!Number.isInteger(localLanes) || localLanes < 1 || localLanes > MAX_LANES) {
    throw new InputError(`lanes must be a whole number from 1 to ${MAX_LANES}, got ${localLanes}.`);
  }
  const links = (options.links?.length ? [...new Set(options.links)] : [undefined]).map((name) => {
    const link = findLink(inventory, name);
    for (const { condition, id } of cells) {
      const reason = unsupported(link.emulator, condition);
      if (reason) throw new InputError(`Link ${link.name} (${link.emulator.driver}) can't measure ${id}: ${reason}.`);
    }
    return { ...link, lanes: link.between ? 1 : Math.min(localLanes, cells.length) };
  });
  const seconds = cells.map((cell) => expectedSeconds(cell) + settlingSeconds(cell, links));
  return {
    campaign,
    inventory,
    links,
    cells: inOrder(cells, campaign.seed, laneCount(links)),
    linkSeconds: spreadSeconds(seconds, 1),
    expectedSeconds: openingSeconds({ cells, links }) + measuringSeconds(seconds, links),
  };
}
