import { existsSync, statSync } from "node:fs";
import { campaignSchema, type Campaign, type CampaignInput } from "../records/campaign.ts";
import { shippedPath } from "../records/shipped.ts";
import { checkInput } from "./check-input.ts";
import { readYaml } from "./read-yaml.ts";

/** A file's path, a shipped campaign's name such as `paper`, or the campaign itself. */
export type CampaignSource = string | CampaignInput;

export function readCampaign(source: CampaignSource): Campaign {
  if (typeof source !== "string") return checkInput(campaignSchema, source, () => "campaign");
  const isName = /^[\w-]+$/.test(source) && !statSync(source, { throwIfNoEntry: false })?.isFile();
  const shipped = isName ? shippedPath(`campaigns/${source}.yaml`) : undefined;
  return readYaml(campaignSchema, shipped && existsSync(shipped) ? shipped : source);
}
