import { MAX_SLOTS, type Booking, type Need, type Slot } from "../spool/booking.ts";
import { firstClash, freeStretches, type Claim } from "./claims.ts";
import { windowSeconds, windowsFrom, type Recurrence } from "./recurrence.ts";

/** A run of windows that are all too short ends after this many. */
const MOST_WINDOWS = 2 * MAX_SLOTS;

export interface Wish extends Pick<Recurrence, "window" | "timeZone"> {
  readonly need: Need;
  readonly fromMs: number;
}

/** A campaign that has grown too slow for its window still gets whole windows. */
const leastMs = ({ need, window }: Wish): number =>
  1000 * Math.min(need.leastSeconds, window === undefined ? Infinity : windowSeconds(window));

/** The parts of these stretches that lie in the window and are long enough to use. */
function* usable(wish: Wish, stretches: Iterable<Slot>): Generator<Slot, void> {
  const least = leastMs(wish);
  let count = 0;
  for (const stretch of stretches) {
    if (stretch.endMs - stretch.startMs < least) continue;
    for (const window of windowsFrom(wish, stretch.startMs)) {
      if (++count > MOST_WINDOWS) return;
      const endMs = Math.min(window.endMs, stretch.endMs);
      if (endMs - window.startMs >= least) yield { startMs: window.startMs, endMs };
      if (window.endMs >= stretch.endMs) break;
    }
  }
}

/** Fills free stretches in turn, for a campaign that may pause between them. */
export function placeInPieces(rivals: readonly Booking[], wish: Wish): Slot[] | undefined {
  const slots: Slot[] = [];
  let leftMs = wish.need.seconds * 1000;
  for (const { startMs, endMs } of usable(wish, freeStretches(rivals, wish.fromMs))) {
    if (endMs - startMs >= leftMs) return [...slots, { startMs, endMs: startMs + Math.max(leftMs, leastMs(wish)) }];
    if (slots.push({ startMs, endMs }) === MAX_SLOTS) break;
    // Each pause costs another opening of the link, and the end of a stretch that no cell fits in.
    leftMs -= endMs - startMs - leastMs(wish) / 2;
  }
  return undefined;
}

/** The first free slot; with a window, as many as the campaign needs. */
export function placeFirst(rivals: readonly Booking[], wish: Wish): Slot[] | undefined {
  if (wish.window !== undefined) return placeInPieces(rivals, wish);
  const lengthMs = wish.need.seconds * 1000;
  for (const { startMs, endMs } of freeStretches(rivals, wish.fromMs)) {
    if (endMs - startMs >= lengthMs) return [{ startMs, endMs: startMs + lengthMs }];
  }
  return undefined;
}

/** The first slot that the wish would have if nobody else had booked. */
export function wantedSlot(wish: Wish): Slot | undefined {
  const first = usable(wish, [{ startMs: wish.fromMs, endMs: Infinity }]).next().value;
  return first ? { ...first, endMs: Math.min(first.endMs, first.startMs + wish.need.seconds * 1000) } : undefined;
}

/** Slots that begin with the wanted one, or the claim that is in its way. */
export function placeExactly(rivals: readonly Booking[], wish: Wish): Slot[] | Claim | undefined {
  const wanted = wantedSlot(wish);
  return wanted && (firstClash(rivals, wanted) ?? placeFirst(rivals, wish));
}
