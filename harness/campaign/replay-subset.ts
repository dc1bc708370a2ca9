import { readCampaign, type CampaignSource } from "../inventory/read-campaign.ts";
import type { Campaign } from "../records/campaign.ts";
import type { Cell } from "../records/cell.ts";
import { InputError } from "../records/input-error.ts";
import type { CellResult, Run } from "../store/read-run.ts";
import { describeSetting, measuredOf, settingOf } from "../store/rows.ts";
import { campaignCells } from "./cells.ts";

const MOST_NAMED = 200;

const repeatsOf = ({ workload }: Cell): number | undefined => ("repeats" in workload ? workload.repeats : undefined);

/** Leaves out the seed and the budget, which are the recording's, and congestion control, which may go unsaid. */
function contentKey(cell: Cell): string {
  const { gaussianDeviation, burstPackets, distribution } = cell.condition?.loss ?? {};
  const shape = distribution === "gaussian" ? gaussianDeviation : distribution === "bursty" ? burstPackets : 0;
  const setting = { ...settingOf(cell), congestion_control: undefined };
  const kind = cell.workload.kind === "imported" ? "sendrecv" : cell.workload.kind;
  return JSON.stringify([kind, setting, shape, repeatsOf(cell), cell.replicate]);
}

function describeCell(cell: Cell): string {
  const repeats = repeatsOf(cell);
  const work = repeats === undefined ? cell.workload.kind : `${repeats} repeats`;
  return `${cell.id} (${describeSetting(settingOf(cell))}, ${work}, replicate ${cell.replicate})`;
}

/** The recorded cells that a campaign asks for. Refuses a campaign that asks for any other. */
export function chooseSubset(
  run: Run,
  recorded: readonly CellResult[],
  source: CampaignSource,
): { campaign: Campaign; cells: Cell[] } {
  const asked = readCampaign(source);
  const { seed, cellBudgetSeconds, congestionControl } = run.manifest.campaign ?? asked;
  const campaign = {
    ...asked,
    seed,
    cellBudgetSeconds,
    congestionControl: asked.congestionControl ?? congestionControl,
  };
  const byContent = new Map<string, CellResult[]>();
  for (const result of recorded) {
    const key = contentKey(result.cell);
    byContent.set(key, [...(byContent.get(key) ?? []), result]);
  }
  const chosen = new Set<Cell>();
  const lacking = campaignCells(campaign).filter((cell) => {
    const wanted = cell.workload.congestionControl;
    const matches = (byContent.get(contentKey(cell)) ?? []).filter(
      (each) => !wanted || wanted === measuredOf(each.cell, each.valid?.observation).congestion_control,
    );
    for (const match of matches) chosen.add(match.cell);
    return matches.length === 0;
  });
  if (lacking.length > 0) {
    const lines = lacking.slice(0, MOST_NAMED).map(describeCell);
    if (lacking.length > MOST_NAMED) lines.push(`and ${lacking.length - MOST_NAMED} more`);
    const example = recorded[0] ? `\nIt has ${recorded.length}, such as ${describeCell(recorded[0].cell)}.` : "";
    throw new InputError(
      `${run.folder} lacks ${lacking.length} of the cells of campaign "${asked.name}", so nothing was replayed:\n  ` +
        `${lines.join("\n  ")}${example}`,
    );
  }
  return { campaign, cells: run.manifest.cells.filter((cell) => chosen.has(cell)) };
}
