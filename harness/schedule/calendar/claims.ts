import { hasEnded, slotsOf, type Booking, type Slot } from "../spool/booking.ts";
import { isSpent } from "../spool/sweep.ts";
import { occurrencesAfter } from "./recurrence.ts";

/** A run whose last cell outlasts its slot is taken to need this much more. */
const OVERRUN_MS = 5000;
const SEARCH_MS = 366 * 86_400_000;
/** Bounds the search among the claims of a booking that recurs every minute. */
const MOST_CLAIMS = 10_000;

/** A stretch of time in which a booking has its hosts and emulator ports. */
export interface Claim extends Slot {
  readonly booking: Booking;
}

/** The bookings that use any of these resources. */
export function rivalsFor(resources: readonly string[], bookings: readonly Booking[]): Booking[] {
  const wanted = new Set(resources);
  const nowMs = Date.now();
  return bookings.filter((each) => each.request.resources.some((name) => wanted.has(name)) && !isSpent(each, nowMs));
}

function fixedClaims(booking: Booking): Claim[] {
  const { request, status } = booking;
  if (status && hasEnded(status)) return [];
  const running = status?.state === "running" || request.kind === "manual";
  const nowMs = Date.now();
  return slotsOf(booking).map(({ startMs, endMs }, index) => ({
    startMs,
    endMs: running && index === 0 && endMs <= nowMs ? nowMs + OVERRUN_MS : endMs,
    booking,
  }));
}

/** The runs of a recurring booking that come after its present one. */
export function* laterClaims(booking: Booking, fromMs: number): Generator<Claim, void> {
  if (!booking.status || booking.status.refused) return;
  const { seconds } = booking.request.need;
  for (const slot of occurrencesAfter(
    booking.request,
    seconds,
    Math.max(booking.status.dueMs, fromMs - seconds * 1000),
  )) {
    if (slot.endMs > fromMs) yield { ...slot, booking };
  }
}

/** Every claim that ends after the instant, in order of start. With a recurring booking, there is no last one. */
export function* claimsFrom(bookings: readonly Booking[], fromMs: number): Generator<Claim, void> {
  const fixed = bookings.flatMap(fixedClaims).filter(({ startMs, endMs }) => endMs > Math.max(startMs, fromMs));
  const sources: Iterator<Claim, void>[] = [
    fixed.sort((a, b) => a.startMs - b.startMs).values(),
    ...bookings.flatMap((each) => (each.status && each.request.cron ? laterClaims(each, fromMs) : [])),
  ];
  const heads = sources.map((source) => source.next().value);
  for (;;) {
    const starts = heads.map((head) => head?.startMs ?? Infinity);
    const first = starts.indexOf(Math.min(...starts));
    if (!heads[first]) return;
    yield heads[first];
    heads[first] = sources[first]!.next().value;
  }
}

export function firstClash(bookings: readonly Booking[], { startMs, endMs }: Slot): Claim | undefined {
  const claim = claimsFrom(bookings, startMs).next().value;
  return claim && claim.startMs < endMs ? claim : undefined;
}

/** The stretches that no booking claims, as far as a year ahead. */
export function* freeStretches(bookings: readonly Booking[], fromMs: number): Generator<Slot, void> {
  let [startMs, count] = [fromMs, 0];
  for (const claim of claimsFrom(bookings, fromMs)) {
    if (claim.startMs > startMs) yield { startMs, endMs: claim.startMs };
    startMs = Math.max(startMs, claim.endMs);
    if (startMs > fromMs + SEARCH_MS || ++count > MOST_CLAIMS) return;
  }
  yield { startMs, endMs: Infinity };
}
