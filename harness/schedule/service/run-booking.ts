import { basename, join } from "node:path";
import type { Inventory } from "../../inventory/inventory.ts";
import { ResourceBusy } from "../../locks/lock-resources.ts";
import type { CampaignInput } from "../../records/campaign.ts";
import type { RunEvent, RunListener } from "../../records/events.ts";
import { InputError } from "../../records/input-error.ts";
import { defaultRunFolder } from "../../store/run-folder.ts";
import { rivalsFor } from "../calendar/claims.ts";
import { keepSlot } from "../calendar/keep-slot.ts";
import { forecastCampaign, type Forecast } from "../forecast.ts";
import { cellsLeft, runHeld } from "../held-run.ts";
import { needOf } from "../need.ts";
import { bookingKey, type CampaignBooking, type Status } from "../spool/booking.ts";
import { runsFolder } from "../spool/places.ts";
import { readSpool, writeStatus } from "../spool/spool.ts";
import { afterFailure, ended, released } from "./transitions.ts";

/** One level inside the runs folder whatever the name, and never another user's, since it ends in the owner's id. */
export function folderFor(inventory: Inventory, { request, status, uid }: CampaignBooking): string {
  const due = request.cron ? `-${new Date(status.dueMs).toISOString().replace(/[-:]|\.\d+/g, "")}` : "";
  const name = defaultRunFolder(`${request.id}-${request.name.slice(0, 40)}${due}`, `u${uid}`);
  return join(runsFolder(inventory), basename(name));
}

/** One start of a booked campaign, up to its end or its next pause. */
export class BookedRun {
  private status: Status;
  private forecast: Forecast | undefined;

  constructor(
    private readonly inventory: Inventory,
    private readonly booking: CampaignBooking,
    private readonly onEvent: RunListener,
  ) {
    this.status = booking.status;
  }

  /** Resolves to the booking's next status. */
  async run(signal: AbortSignal): Promise<Status> {
    try {
      const { state, progress } = await this.measure(signal);
      const nowMs = Date.now();
      if (state === "interrupted") return { ...this.rest(), state: "waiting" };
      if (state === "paused") return { ...released(this.rest(), nowMs), state: "paused" };
      if (progress.valid === progress.total) return ended(this.status, "complete", nowMs);
      throw new Error(`${progress.invalid} of ${progress.total} cells are invalid.`);
    } catch (error) {
      const { message } = error as Error;
      if (error instanceof ResourceBusy) return { ...this.status, state: "waiting" };
      if (error instanceof InputError) return ended({ ...this.status, refused: true }, "failed", Date.now(), message);
      return afterFailure(this.rest(), message, this.inventory.service, Date.now());
    }
  }

  private measure(signal: AbortSignal): ReturnType<typeof runHeld> {
    const { inventory, booking } = this;
    const { campaign, link, resources, window, timeZone } = booking.request;
    // Any user can have written this, so it is checked as a campaign file is, against the service's own inventory.
    this.forecast = forecastCampaign(campaign as CampaignInput, { inventory, links: [link] });
    const others = () => readSpool(inventory).open.filter((each) => bookingKey(each) !== bookingKey(booking));
    const tenancy = { inventory, resources, window, timeZone, rivals: () => rivalsFor(resources, others()) };
    return runHeld(this.forecast, {
      out: this.status.folder!,
      signal,
      onEvent: (event) => this.hear(event),
      keep: (...seconds) =>
        keepSlot({ ...tenancy, slots: this.status.slots, save: (slots) => this.save({ slots }) }, ...seconds),
    });
  }

  private save(change: Partial<Status>): void {
    this.status = { ...this.status, ...change };
    // Other lanes are measuring, so this does not wait for the disk.
    writeStatus(this.inventory, this.booking, this.status, false);
  }

  private hear(event: RunEvent): void {
    if (event.type === "run-started" || event.type === "attempt-finished") {
      const gained = event.progress.valid > (this.status.progress?.valid ?? 0);
      this.save({ progress: event.progress, crashes: gained ? 0 : this.status.crashes });
    }
    this.onEvent(event);
  }

  /** The status with the time that the unfinished cells need. */
  private rest(): Status {
    const { forecast, status } = this;
    try {
      return { ...status, need: needOf(forecast!, cellsLeft(forecast!, status.folder!)) };
    } catch {
      return status;
    }
  }
}
