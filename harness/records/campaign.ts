import { z } from "zod";
import { LOSS_DIRECTIONS, LOSS_DISTRIBUTIONS } from "../../drivers/emulator/condition.ts";

export const MAX_CELLS = 100_000;
const MAX_MESSAGE_BYTES = 2 ** 30;

function list<Item extends z.ZodType>(item: Item) {
  return z
    .array(item)
    .min(1)
    .refine((items) => new Set(items).size === items.length, "a list with no value twice (`replicates` repeats cells)");
}

/** A list of values, or a range for `sample` to draw from. */
function axis(value: z.ZodNumber) {
  const range = z
    .strictObject({ from: value, to: value, scale: z.enum(["linear", "log"]).default("linear") })
    .refine(({ from, to }) => from < to, "a range whose `from` is below its `to`")
    .refine(({ from, scale }) => scale === "linear" || from > 0, "a range that starts above 0, for a log scale");
  return z.union([list(value), range]);
}
export type Axis = z.infer<ReturnType<typeof axis>>;

export const congestionControlSchema = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9_-]{1,15}$/, "a name such as cubic or bbr");

export const campaignSchema = z
  .strictObject({
    name: z.string().min(1).max(200),
    notes: z.string().max(10_000).optional(),
    workload: z.enum(["sendrecv", "site-pair", "bulk"]).default("sendrecv"),
    /** Draw this many cells, spread evenly over the axes, in place of the whole grid. */
    sample: z.int().min(1).max(MAX_CELLS).optional(),
    /** Left out on a real WAN, which has no condition. */
    rttMs: axis(z.number().min(0).max(10_000)).optional(),
    lossPercent: axis(z.number().min(0).max(100)).default([0]),
    lossDistribution: list(z.enum(LOSS_DISTRIBUTIONS)).default(["poisson"]),
    lossDirection: list(z.enum(LOSS_DIRECTIONS)).default(["both"]),
    gaussianDeviation: z.number().min(0).max(1).default(0.25),
    burstPackets: z.number().min(1).max(1000).default(3),
    rateMbps: axis(z.number().min(0.01).max(400_000)).optional(),
    jitterMs: axis(z.number().min(0).max(1000)).optional(),
    messageBytes: list(z.int().min(1).max(MAX_MESSAGE_BYTES)).default([32_768]),
    repeats: z.int().min(1).max(100_000).default(10),
    replicates: z.int().min(1).max(10_000).default(1),
    congestionControl: list(congestionControlSchema).optional(),
    cellBudgetSeconds: z.number().min(0.1).max(86_400).default(120),
    seed: z.int().default(1),
  })
  .superRefine((campaign, context) => {
    const refuse = (key: keyof typeof campaign, message: string): void =>
      context.addIssue({ code: "custom", path: [key], message, input: campaign[key] });
    for (const key of ["rttMs", "lossPercent", "rateMbps", "jitterMs"] as const) {
      const values = campaign[key];
      if (!values) continue;
      if (!Array.isArray(values) && !campaign.sample)
        refuse(key, "a list, unless `sample` says how many cells to draw");
      const impairs = !Array.isArray(values) || values.some((value) => value > 0);
      if (impairs && !campaign.rttMs) refuse(key, "left out when there is no rttMs, which means a real WAN");
    }
  });

export type Campaign = Readonly<z.infer<typeof campaignSchema>>;
/** A campaign as a program writes it: keys with defaults may be left out. */
export type CampaignInput = z.input<typeof campaignSchema>;
