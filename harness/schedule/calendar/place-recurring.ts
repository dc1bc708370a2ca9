import { InputError } from "../../records/input-error.ts";
import type { Booking, Need, Slot } from "../spool/booking.ts";
import { claimsFrom, firstClash } from "./claims.ts";
import { BookingConflict, describeClaim } from "./conflict.ts";
import { occurrencesAfter, type Recurrence } from "./recurrence.ts";
import { formatTime } from "./times.ts";

/** Two recurring bookings are compared over this many runs of each. If they meet later, the service moves one run. */
const RUNS_COMPARED = 400;

function take<T>(items: Iterable<T>, count: number): T[] {
  const taken: T[] = [];
  for (const item of items) if (taken.push(item) === count) break;
  return taken;
}

/** The first run of a recurring booking. Throws if any of its runs would meet another of them, or another booking. */
export function placeRecurring(
  rivals: readonly Booking[],
  resources: readonly string[],
  recurrence: Recurrence,
  { seconds }: Need,
): Slot {
  const nowMs = Date.now();
  const runs = take(occurrencesAfter(recurrence, seconds, nowMs), RUNS_COMPARED);
  const { cron, window } = recurrence;
  if (!runs[0]) throw new InputError(`The cron time "${cron}" never comes${window ? ` within ${window}` : ""}.`);
  const crowded = runs.findIndex((run, index) => index > 0 && run.startMs < runs[index - 1]!.endMs);
  if (crowded > 0) {
    const gapSeconds = (runs[crowded]!.startMs - runs[crowded - 1]!.startMs) / 1000;
    throw new InputError(`The campaign needs ${seconds} s, but "${cron}" starts it again after ${gapSeconds} s.`);
  }

  const runsMeeting = ({ startMs }: Slot): Slot[] =>
    take(occurrencesAfter(recurrence, seconds, Math.max(nowMs, startMs - seconds * 1000)), 2);
  const [recurring, once] = [true, false].map((wanted) =>
    rivals.filter(({ request }) => ("cron" in request && request.cron !== undefined) === wanted),
  ) as [Booking[], Booking[]];
  const theirs = [
    ...claimsFrom(once, nowMs),
    ...recurring.flatMap((each) => take(claimsFrom([each], nowMs), RUNS_COMPARED)),
  ];
  const meetings = [
    ...theirs.flatMap((claim) => runsMeeting(claim).map((run) => ({ run, claim }))),
    ...runs.map((run) => ({ run, claim: firstClash(recurring, run) })),
  ].filter(({ run, claim }) => claim && run.startMs < claim.endMs && claim.startMs < run.endMs);
  const { run, claim } = meetings.sort((a, b) => a.run.startMs - b.run.startMs)[0] ?? {};
  if (!run || !claim) return runs[0];
  const message = `The run at ${formatTime(run.startMs)} would overlap another booking. ${describeClaim(claim, resources)}`;
  throw new BookingConflict(`${message} Choose another time.`, claim.booking.request.id);
}
