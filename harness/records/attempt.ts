import { z } from "zod";
import { bulkObservationSchema } from "./bulk.ts";
import { importedObservationSchema } from "./imported.ts";
import { sendrecvObservationSchema } from "./sendrecv.ts";
import { sitePairObservationSchema } from "./site-pair.ts";

const observationSchema = z.discriminatedUnion("kind", [
  sendrecvObservationSchema,
  sitePairObservationSchema,
  bulkObservationSchema,
  importedObservationSchema,
  z.object({ kind: z.literal("failed"), error: z.string() }),
]);
export type Observation = Readonly<z.infer<typeof observationSchema>>;

const faultSchema = z.object({
  check: z.enum(["failed", "rtt", "path", "settings", "overload", "congestion-control", "switch"]),
  message: z.string(),
});
export type Fault = Readonly<z.infer<typeof faultSchema>>;

const verdictSchema = z.object({ valid: z.boolean(), faults: z.array(faultSchema) });
export type Verdict = Readonly<z.infer<typeof verdictSchema>>;

/** One line of a run's log. */
export const attemptSchema = z.object({
  cell: z.string(),
  /** From 1, and counting on across resumes. */
  attempt: z.number(),
  link: z.string(),
  startedAt: z.string(),
  /** How long the attempt held its lane. */
  wallSeconds: z.number(),
  observation: observationSchema,
  verdict: verdictSchema,
});
export type Attempt = Readonly<z.infer<typeof attemptSchema>>;

/** An attempt as a lane returns it. Only a recording's has a verdict, which stands even if the checks have changed. */
export type Measurement = Pick<Attempt, "link" | "startedAt" | "wallSeconds" | "observation"> &
  Partial<Pick<Attempt, "verdict">>;
