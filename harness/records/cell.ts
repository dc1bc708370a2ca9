import { createHash } from "node:crypto";
import { z } from "zod";
import { deriveSeed } from "../../chance/chance.ts";
import { conditionSchema, type Condition, type Loss } from "../../drivers/emulator/condition.ts";
import { bulkWorkloadSchema } from "./bulk.ts";
import { importedWorkloadSchema } from "./imported.ts";
import { sendrecvWorkloadSchema } from "./sendrecv.ts";
import { sitePairWorkloadSchema } from "./site-pair.ts";

const workloadSchema = z.discriminatedUnion("kind", [
  sendrecvWorkloadSchema,
  sitePairWorkloadSchema,
  bulkWorkloadSchema,
  importedWorkloadSchema,
]);
export type Workload = Readonly<z.infer<typeof workloadSchema>>;

export const cellSchema = z.object({
  /** From the content alone, so the same cell has the same id in every run, whatever the seed. */
  id: z.string(),
  /** A real WAN has none. */
  condition: conditionSchema.optional(),
  workload: workloadSchema,
  /** Counts fresh connections with otherwise equal content, from 1. */
  replicate: z.number(),
});
export type Cell = Readonly<z.infer<typeof cellSchema>>;

export interface CellContent {
  readonly condition?: (Omit<Condition, "loss"> & { readonly loss: Omit<Loss, "seed"> }) | undefined;
  readonly workload: Workload;
  readonly replicate: number;
}

const sortedKeys = (_key: string, value: unknown): unknown =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export function makeCell({ condition, workload, replicate }: CellContent, campaignSeed: number): Cell {
  const content = JSON.stringify({ condition, workload, replicate }, sortedKeys);
  const label = condition
    ? `${condition.loss.distribution}-${condition.loss.percent}pct-${condition.rttMs}ms`
    : workload.kind;
  const id = `${label}-${createHash("sha256").update(content).digest("hex").slice(0, 12)}`;
  if (!condition) return { id, workload, replicate };
  const loss = { ...condition.loss, seed: deriveSeed(campaignSeed, "loss", id) };
  return { id, condition: { ...condition, loss }, workload, replicate };
}
