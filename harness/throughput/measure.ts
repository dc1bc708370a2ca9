import { join } from "node:path";
import type { RunResult } from "../campaign/run-campaign.ts";
import { type CampaignSource, readCampaign } from "../inventory/read-campaign.ts";
import { measureCampaign, type MeasureOptions } from "../schedule/measure-campaign.ts";
import { writeCsv } from "../tables/write-csv.ts";
import { transferTable } from "./transfers.ts";

export interface ThroughputRun extends RunResult {
  /** The throughput table, in the run's folder. None if no cell is valid. */
  readonly table: string | undefined;
}

/** Runs one bulk transfer of `cellBudgetSeconds` in each cell of a campaign, whatever workload it names. Resumes. */
export async function measureThroughput(source: CampaignSource, options: MeasureOptions = {}): Promise<ThroughputRun> {
  const campaign = readCampaign(source);
  // A transfer has no message size, so a list of them must not multiply the cells.
  const messageBytes = campaign.messageBytes.slice(0, 1);
  const result = await measureCampaign({ ...campaign, workload: "bulk", messageBytes }, options);
  if (result.progress.valid === 0) return { ...result, table: undefined };
  const table = join(result.folder, "throughput.csv");
  writeCsv(table, transferTable(result.folder).table);
  return { ...result, table };
}
