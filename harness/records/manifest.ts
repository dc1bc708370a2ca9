import { z } from "zod";
import { campaignSchema } from "./campaign.ts";
import { cellSchema } from "./cell.ts";
import { linkRecordSchema } from "./link-record.ts";

export const RUN_FORMAT = "mpiwan-run";
export const RUN_VERSION = 1;

export const manifestSchema = z.object({
  format: z.literal(RUN_FORMAT),
  version: z.literal(RUN_VERSION),
  name: z.string(),
  origin: z.enum(["measured", "replay", "imported"]),
  /** The name of the run that was replayed, or of the file that was imported. */
  source: z.string().optional(),
  createdAt: z.string(),
  /** An import has none. */
  campaign: campaignSchema.optional(),
  links: z.array(linkRecordSchema),
  /** In the order of measurement. */
  cells: z.array(cellSchema),
});
export type Manifest = Readonly<z.infer<typeof manifestSchema>>;
