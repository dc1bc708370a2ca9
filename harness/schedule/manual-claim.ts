import { measuringSeconds } from "../campaign/plan.ts";
import { linkResources } from "../inventory/inventory.ts";
import { ResourceBusy } from "../locks/lock-resources.ts";
import type { Cell } from "../records/cell.ts";
import type { RunEvent } from "../records/events.ts";
import { viewOf, type BookingView } from "./booking-view.ts";
import { lockCalendar } from "./calendar/calendar-lock.ts";
import { firstClash } from "./calendar/claims.ts";
import { BookingConflict } from "./calendar/conflict.ts";
import { keepSlot } from "./calendar/keep-slot.ts";
import type { Forecast } from "./forecast.ts";
import { MARGIN } from "./need.ts";
import { othersBookings, refuseClash } from "./refuse-if-booked.ts";
import { BOOKING_VERSION, MAX_BOOKED_SECONDS, type Booking, type ManualRequest } from "./spool/booking.ts";
import { asBooking, newId, readSpool, writeRequest } from "./spool/spool.ts";
import { sweep } from "./spool/sweep.ts";

const PROGRESS_SPACING_MS = 1000;
const HEARTBEAT_MS = 10_000;

/** A manual run's entry in the calendar, so that others book around it. Failing to write it never stops the run. */
export class ManualClaim implements Disposable {
  private request: ManualRequest;
  private filed = false;
  private savedMs = -Infinity;
  private readonly heartbeat = setInterval(() => this.update({}), HEARTBEAT_MS).unref();

  constructor(
    private readonly forecast: Forecast,
    private readonly notice: (message: string) => void,
  ) {
    const { inventory, links, campaign } = forecast;
    this.request = {
      version: BOOKING_VERSION,
      id: newId(inventory),
      kind: "manual",
      state: "running",
      pid: process.pid,
      name: campaign.name,
      link: links.map(({ name }) => name).join(","),
      resources: links.flatMap((link) => linkResources(inventory, link)),
      slots: [{ startMs: Date.now(), endMs: Date.now() }],
    };
  }

  get id(): string {
    return this.request.id;
  }

  view = (): BookingView => viewOf(this.forecast.inventory, asBooking(this.request), true);

  private rivals = (open: readonly Booking[] = readSpool(this.forecast.inventory).open): Booking[] =>
    othersBookings(this.request.resources, open);

  /** Takes the time for these cells, or throws `BookingConflict`. */
  async take(cells: readonly Cell[]): Promise<void> {
    const { inventory, openingSeconds, cellSeconds, links } = this.forecast;
    const seconds = Math.min(MAX_BOOKED_SECONDS, openingSeconds + measuringSeconds(cells.map(cellSeconds), links));
    const check = (rivals: readonly Booking[]): void => {
      const startMs = Date.now();
      const advice = `This run needs about ${Math.ceil(seconds)} s; \`mpiwan schedule add\` books the first free slot.`;
      refuseClash(rivals, { resources: this.request.resources, fromMs: startMs, seconds }, advice);
      const wanted = { startMs, endMs: startMs + Math.ceil(MARGIN * seconds * 1000) };
      const endMs = firstClash(rivals, wanted)?.startMs ?? wanted.endMs;
      this.request = { ...this.request, slots: [{ startMs, endMs }] };
    };
    try {
      using _lock = await lockCalendar(inventory);
      check(this.rivals(sweep(inventory, readSpool(inventory).open)));
      writeRequest(inventory, this.request, false);
      this.filed = true;
    } catch (error) {
      if (error instanceof BookingConflict || error instanceof ResourceBusy) throw error;
      // Without a shared folder there is nobody to meet.
      if (inventory.stateDir) check(this.rivals());
      this.notice(`This run won't be in the schedule. ${(error as Error).message}`);
    }
  }

  private update(change: Partial<ManualRequest>): void {
    this.request = { ...this.request, ...change };
    this.savedMs = performance.now();
    try {
      if (this.filed) writeRequest(this.forecast.inventory, this.request, false);
    } catch {
      // The link's locks still keep others off it.
    }
  }

  keep = (neededSeconds: number, wantedSeconds: number): string | undefined => {
    const { inventory } = this.forecast;
    if (!this.filed && !inventory.stateDir) return undefined;
    const { resources, slots } = this.request;
    const save = (kept: ManualRequest["slots"]): void => this.update({ slots: kept });
    return keepSlot({ inventory, resources, slots, rivals: this.rivals, save }, neededSeconds, wantedSeconds);
  };

  hear(event: RunEvent): void {
    if (!("progress" in event)) return;
    const { progress } = event;
    if (event.type === "run-finished")
      this.end(event.state === "complete" && progress.invalid > 0 ? "failed" : event.state, progress);
    else if (performance.now() - this.savedMs >= PROGRESS_SPACING_MS) this.update({ progress });
    else this.request = { ...this.request, progress };
  }

  private end(state: ManualRequest["state"], progress = this.request.progress): void {
    const { startMs } = this.request.slots[0]!;
    this.update({ state, progress, slots: [{ startMs, endMs: Math.max(startMs, Date.now()) }] });
  }

  [Symbol.dispose](): void {
    clearInterval(this.heartbeat);
    if (this.request.state === "running") this.end("failed");
    if (this.filed) sweep(this.forecast.inventory, [asBooking(this.request)]);
  }
}
