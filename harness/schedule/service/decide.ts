import { firstClash } from "../calendar/claims.ts";
import { placeFirst, placeInPieces, wantedSlot } from "../calendar/placement.ts";
import type { Booking, CampaignBooking, Slot } from "../spool/booking.ts";

export type Decision =
  | { readonly action: "wait" }
  | { readonly action: "start" | "move"; readonly slots: Slot[] }
  | { readonly action: "give up" };

/**
 * What to do now with a campaign that is not running. It starts early if it may and there is room, and is moved to
 * the first free slot if its own has passed.
 */
export function decide(
  { request, status, filedMs, uid }: CampaignBooking,
  rivals: readonly Booking[],
  nowMs: number,
  isLinkFree: () => boolean,
): Decision {
  const { need, earliestMs } = status;
  const wish = { window: request.window, timeZone: request.timeZone, need, fromMs: Math.max(nowMs, earliestMs) };
  const wanted = wantedSlot(wish);
  if (wanted?.startMs === nowMs && !firstClash(rivals, wanted)) {
    const slots = placeFirst(rivals, wish);
    if (slots && isLinkFree()) return { action: "start", slots };
  }
  if (status.slots[0]!.startMs > nowMs) return { action: "wait" };

  const [present, ...later] = status.slots.filter(({ endMs }) => endMs > nowMs);
  if (present && present.startMs <= nowMs && earliestMs <= nowMs && present.endMs - nowMs >= need.leastSeconds * 500) {
    const rest = { startMs: nowMs, endMs: present.endMs };
    if (!isLinkFree()) return { action: "wait" };
    // Files can be written by hand. Of two that claim the same time, the one that was there first has it.
    const seniors = rivals.filter((rival) => rival.filedMs <= filedMs || rival.uid === uid);
    if (!firstClash(seniors, rest)) return { action: "start", slots: [rest, ...later] };
  }
  const slots = placeFirst(rivals, wish) ?? placeInPieces(rivals, wish);
  return slots ? { action: "move", slots } : { action: "give up" };
}
