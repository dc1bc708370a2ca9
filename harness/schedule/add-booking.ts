import { readInventory, linkResources } from "../inventory/inventory.ts";
import type { CampaignSource } from "../inventory/read-campaign.ts";
import { InputError } from "../records/input-error.ts";
import { claimsFrom } from "./calendar/claims.ts";
import { conflict } from "./calendar/conflict.ts";
import { placeRecurring } from "./calendar/place-recurring.ts";
import { placeExactly, placeFirst, type Wish } from "./calendar/placement.ts";
import { checkRecurrence, localTimeZone, windowSeconds } from "./calendar/recurrence.ts";
import { askedMs, fileRequest, type Booked } from "./file-request.ts";
import { forecastCampaign } from "./forecast.ts";
import { needOf } from "./need.ts";
import { BOOKING_VERSION, MAX_SLOTS, type Booking, type Slot } from "./spool/booking.ts";
import type { ScheduleOptions } from "./spool/places.ts";

export interface AddOptions extends ScheduleOptions {
  /** May be left out when the inventory has only one. */
  readonly link?: string | undefined;
  /** Start at this time, or refuse. Text without a zone is local time. By default, as soon as possible. */
  readonly at?: string | Date | undefined;
  /** Run at each of these local times, until cancelled. */
  readonly cron?: string | undefined;
  /** Measure only between these local times of day, such as `22:00-06:00`. */
  readonly window?: string | undefined;
}

function placeOnce(rivals: readonly Booking[], resources: readonly string[], wish: Wish, exact: boolean): Slot[] {
  const placed = exact ? placeExactly(rivals, wish) : placeFirst(rivals, wish);
  if (Array.isArray(placed)) return placed;
  const clash = placed ?? (placeFirst([], wish) && claimsFrom(rivals, wish.fromMs).next().value);
  if (clash) throw conflict(clash, { rivals, resources, wish });
  throw new InputError(`The campaign would need more than ${MAX_SLOTS} windows of ${wish.window}. Widen the window.`);
}

/** Validates a campaign, and books a copy of it on everything that the link uses. */
export async function addBooking(source: CampaignSource, options: AddOptions = {}): Promise<Booked> {
  const { at, link: linkName } = options;
  const [cron, window] = [options.cron?.trim().replace(/\s+/g, " "), options.window?.replace(/\s/g, "")];
  if (at !== undefined && cron !== undefined) throw new InputError("Give --at or --cron, not both.");
  if (cron && cron.length > 200) throw new InputError("A cron expression may be at most 200 characters long.");
  const recurrence = { cron, window, timeZone: (cron ?? window) === undefined ? undefined : localTimeZone() };
  checkRecurrence(recurrence);
  const atMs = at === undefined ? undefined : askedMs(at);

  const inventory = readInventory(options.inventory);
  const forecast = forecastCampaign(source, { inventory, links: linkName === undefined ? [] : [linkName] });
  const { campaign } = forecast;
  const link = forecast.links[0]!;
  const need = needOf(forecast);
  if (window !== undefined && windowSeconds(window) < need.leastSeconds) {
    throw new InputError(
      `The window ${window} is too short: the campaign's longest cell needs ${need.leastSeconds} s.`,
    );
  }
  const resources = linkResources(inventory, link);
  return fileRequest(inventory, resources, (rivals, id) => {
    const fromMs = Math.max(atMs ?? 0, Date.now());
    const slots =
      cron === undefined
        ? placeOnce(rivals, resources, { ...recurrence, need, fromMs }, atMs !== undefined)
        : [placeRecurring(rivals, resources, recurrence, need)];
    const earliestMs = cron === undefined ? fromMs : slots[0]!.startMs;
    const where = { link: link.name, resources, slots, need, earliestMs, ...recurrence };
    return { version: BOOKING_VERSION, id, kind: "campaign", name: campaign.name, ...where, campaign };
  });
}
