import { linkResources, stateFolder } from "../inventory/inventory.ts";
import type { CampaignSource } from "../inventory/read-campaign.ts";
import { lockResources } from "../locks/lock-resources.ts";
import type { RunListener } from "../records/events.ts";
import { InputError } from "../records/input-error.ts";
import { defaultRunFolder } from "../store/run-folder.ts";
import { findResumable, openRun, type NewRun } from "../store/write-run.ts";
import { orchestrate, type Orchestration, type Outcome } from "./orchestrate.ts";
import { laneCount, planCampaign, type Plan, type PlanOptions } from "./plan.ts";

export interface RunOptions extends PlanOptions, Pick<Orchestration, "shouldPause" | "signal"> {
  /** The run's folder; by default runs/NAME-LINK. A folder that holds this campaign is resumed. */
  readonly out?: string | undefined;
  /** Hears of an attempt only once it is on disk. */
  readonly onEvent?: RunListener | undefined;
}

export interface RunResult extends Outcome {
  readonly folder: string;
}

/** Each run of the local testbed has hosts of its own, so it needs a lock only where users share a state folder. */
function lockLinks({ inventory, links, campaign }: Plan): Disposable {
  const resources = inventory.stateDir ? links.flatMap((link) => linkResources(inventory, link)) : [];
  const shared = resources.find(
    (resource, index) => resources.indexOf(resource) < index && resource.startsWith("host "),
  );
  if (shared && links.length > 1) throw new InputError(`These links can't run side by side: both use ${shared}.`);
  return lockResources(stateFolder(inventory), resources, `campaign "${campaign.name}"`);
}

/** Where a plan's run goes without --out. */
export const planFolder = ({ campaign, links }: Plan): string =>
  defaultRunFolder(campaign.name, links.map(({ name }) => name).join("-"));

export async function runPlan(plan: Plan, options: RunOptions = {}): Promise<RunResult> {
  const { campaign, cells, links } = plan;
  const { onEvent = () => {}, shouldPause, signal } = options;
  const folder = options.out ?? planFolder(plan);
  const run: NewRun = { name: campaign.name, origin: "measured", campaign, cells: [...cells] };
  findResumable(folder, run);
  using _locks = lockLinks(plan);
  using store = await openRun(folder, run);
  const notice = (message: string): void => onEvent({ type: "notice", message });
  store.found.damage.forEach(notice);
  const outcome = await orchestrate({
    run: store.found,
    openTestbed: async (waiting, stop) => {
      const { openLiveTestbed } = await import("./live-testbed.ts");
      return openLiveTestbed(plan, { cells: waiting, earlier: store.found.manifest.links, notice, signal: stop });
    },
    plannedLanes: laneCount(links),
    listeners: [store.record, onEvent],
    shouldPause,
    signal,
  });
  return { folder, ...outcome };
}

/** Measures a campaign into a run's folder, or resumes it there. */
export const runCampaign = async (source: CampaignSource, options: RunOptions = {}): Promise<RunResult> =>
  runPlan(planCampaign(source, options), options);
