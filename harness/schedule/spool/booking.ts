import { z } from "zod";

export const BOOKING_VERSION = 1;
export const MAX_SLOTS = 1000;
export const MAX_BOOKED_SECONDS = 366 * 86_400;

const idSchema = z.string().regex(/^[0-9a-f]{8}$/);
const instantSchema = z.number().min(0).max(Date.UTC(9999, 0));
const secondsSchema = z.number().min(1).max(MAX_BOOKED_SECONDS);

/** From its start up to, but not including, its end. */
export interface Slot {
  readonly startMs: number;
  readonly endMs: number;
}
const slotsSchema = z
  .array(z.object({ startMs: instantSchema, endMs: instantSchema }).refine(({ startMs, endMs }) => startMs <= endMs))
  .min(1)
  .max(MAX_SLOTS);

const needSchema = z.object({ seconds: secondsSchema, leastSeconds: secondsSchema });
/** The time to book for a campaign, and the shortest stretch in which each of its cells would fit. */
export type Need = Readonly<z.infer<typeof needSchema>>;

export const progressSchema = z.object({
  total: z.number(),
  valid: z.number(),
  invalid: z.number(),
  secondsLeft: z.number(),
});

const common = {
  version: z.literal(BOOKING_VERSION),
  id: idSchema,
  name: z.string().max(200),
  link: z.string().max(1000),
  resources: z.array(z.string().max(1000)).max(1000),
  slots: slotsSchema,
};

/** What a user puts in the spool. It names no owner, path or command. */
export const requestSchema = z.discriminatedUnion("kind", [
  z.object({ ...common, kind: z.literal("reservation") }),
  z.object({
    ...common,
    kind: z.literal("manual"),
    state: z.enum(["running", "complete", "paused", "interrupted", "failed"]),
    pid: z.int32().min(1),
    progress: progressSchema.optional(),
  }),
  z.object({
    ...common,
    kind: z.literal("campaign"),
    /** Checked when it starts. Text here would be taken for a file's path. */
    campaign: z.record(z.string(), z.unknown()),
    need: needSchema,
    earliestMs: instantSchema,
    cron: z.string().max(200).optional(),
    window: z.string().max(20).optional(),
    timeZone: z.string().max(100).optional(),
  }),
]);
export type Request = Readonly<z.infer<typeof requestSchema>>;
export type CampaignRequest = Extract<Request, { kind: "campaign" }>;
export type ManualRequest = Extract<Request, { kind: "manual" }>;

export const lastRunSchema = z.object({ state: z.string(), folder: z.string().optional() });

/** What the service has made of a campaign's request. Only the service can write it. */
export const statusSchema = z.object({
  version: z.literal(BOOKING_VERSION),
  state: z.enum(["waiting", "running", "paused", "complete", "failed", "cancelled"]),
  slots: slotsSchema,
  need: needSchema,
  earliestMs: instantSchema,
  /** The time that a recurring booking's present run was due. */
  dueMs: instantSchema,
  firstStartMs: instantSchema.optional(),
  failures: z.int(),
  /** How often the service has died under it since its last new cell. */
  crashes: z.int(),
  folder: z.string().optional(),
  progress: progressSchema.optional(),
  error: z.string().optional(),
  /** It can never run, so it is neither retried nor repeated. */
  refused: z.boolean().optional(),
  /** The hook has run. */
  told: z.boolean().optional(),
  lastRun: lastRunSchema.optional(),
});
export type Status = Readonly<z.infer<typeof statusSchema>>;

interface Filed {
  /** The owner of the request's file. */
  readonly uid: number;
  /** When the kernel last saw that file change. Nobody can set it back, so it decides who booked first. */
  readonly filedMs: number;
  /** When it was cancelled or put away. */
  readonly closedMs?: number | undefined;
}
export interface CampaignBooking extends Filed {
  readonly request: CampaignRequest;
  readonly status: Status;
}
export type Booking =
  | CampaignBooking
  | (Filed & { readonly request: Exclude<Request, CampaignRequest>; readonly status?: undefined });

/** Ids are chosen by users, so one alone might be another user's too. */
export const bookingKey = ({ request, uid }: Pick<Booking, "request" | "uid">): string => `${request.id}.${uid}`;

export const slotsOf = ({ request, status }: Booking): readonly Slot[] => (status ?? request).slots;

export const hasEnded = ({ state }: Status): boolean => ["complete", "failed", "cancelled"].includes(state);

export function freshStatus({ slots, need, earliestMs }: CampaignRequest): Status {
  const dueMs = slots[0]!.startMs;
  return { version: BOOKING_VERSION, state: "waiting", slots, need, earliestMs, dueMs, failures: 0, crashes: 0 };
}
