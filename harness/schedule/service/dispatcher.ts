import type { Inventory } from "../../inventory/inventory.ts";
import { viewOf } from "../booking-view.ts";
import { isUnlocked, lockCalendar } from "../calendar/calendar-lock.ts";
import { rivalsFor } from "../calendar/claims.ts";
import { liveEvent, type LiveEvent } from "../events/messages.ts";
import {
  bookingKey,
  hasEnded,
  type Booking,
  type CampaignBooking,
  type CampaignRequest,
  type Status,
} from "../spool/booking.ts";
import { isOpen, knownResources, readSpool, writeStatus } from "../spool/spool.ts";
import { sweep } from "../spool/sweep.ts";
import { decide } from "./decide.ts";
import { runHook } from "./hook.ts";
import { BookedRun, folderFor } from "./run-booking.ts";
import { afterCrash, ended, nextRun } from "./transitions.ts";

/** A user's command that was suspended while it held the calendar must not stop the service. */
const LOCK_PATIENCE_SECONDS = 5;

export interface Outlets {
  readonly publish: (event: LiveEvent) => void;
  /** Something went wrong that concerns whoever looks after the service. */
  readonly complain: (message: string) => void;
  /** Asks for the next round at once. */
  readonly wake: () => void;
}

/** A booking that is being measured, or whose hook is running. */
interface Task {
  booking: CampaignBooking;
  readonly stop: AbortController;
  readonly done: Promise<void>;
}

/** Starts, moves and ends the spool's campaigns. All that it knows is on disk, so it may be killed at any moment. */
export class Dispatcher implements AsyncDisposable {
  private readonly tasks = new Map<string, Task>();

  constructor(
    private readonly inventory: Inventory,
    private readonly outlets: Outlets,
  ) {}

  /** One round. Returns the open bookings. */
  async attend(): Promise<readonly Booking[]> {
    const { inventory } = this;
    for (const { booking, stop } of this.tasks.values()) {
      if (!isOpen(inventory, booking)) stop.abort(new Error("Cancelled."));
    }
    const { open, problems } = readSpool(inventory);
    problems.forEach(this.outlets.complain);
    if (this.due(open).length === 0) return sweep(inventory, open);

    const unlocked = (error: Error): undefined => {
      this.outlets.complain(error.message);
    };
    using _lock = await lockCalendar(inventory, LOCK_PATIENCE_SECONDS).catch(unlocked);
    const bookings = sweep(inventory, readSpool(inventory).open);
    for (const booking of this.due(bookings)) {
      try {
        const status = this.advance(booking, bookings);
        bookings[bookings.indexOf(booking)] = { ...booking, status };
      } catch (error) {
        this.outlets.complain(`Booking ${booking.request.id}: ${(error as Error).message}`);
      }
    }
    return bookings;
  }

  /** The campaigns that nothing is working on and that may need something done, first come first. */
  private due(bookings: readonly Booking[]): CampaignBooking[] {
    const nowMs = Date.now();
    const mayStartEarly = ({ request, status }: CampaignBooking): boolean =>
      status.earliestMs <= nowMs && !this.isMeasuringOn(request.resources);
    return bookings
      .filter((each): each is CampaignBooking => each.status !== undefined && !this.tasks.has(bookingKey(each)))
      .filter((each) => !each.status.told && (each.status.slots[0]!.startMs <= nowMs || mayStartEarly(each)))
      .sort((a, b) => a.status.slots[0]!.startMs - b.status.slots[0]!.startMs);
  }

  private advance(booking: CampaignBooking, bookings: readonly Booking[]): Status {
    const { request, status } = booking;
    const nowMs = Date.now();
    if (hasEnded(status)) return this.launch(booking, () => this.conclude(booking));
    if (status.state === "running") {
      return this.advance(this.save(booking, afterCrash(status, nowMs)), bookings);
    }
    const rivals = rivalsFor(request.resources, bookings).filter((each) => bookingKey(each) !== bookingKey(booking));
    const decision = decide(booking, rivals, nowMs, () => this.isFree(request));
    if (decision.action === "wait") return status;
    if (decision.action === "give up") {
      return this.save(booking, ended(status, "failed", nowMs, "The link has no free time within a year.")).status;
    }
    const { slots } = decision;
    if (decision.action === "move") return this.save(booking, { ...status, slots }).status;
    const { folder = folderFor(this.inventory, booking), firstStartMs = nowMs } = status;
    const running = this.save(booking, { ...status, state: "running", slots, folder, firstStartMs });
    return this.launch(running, (signal) => this.measure(running, signal));
  }

  private isMeasuringOn(resources: readonly string[]): boolean {
    const measuring = [...this.tasks.values()].map(({ booking }) => booking).filter(({ status }) => !hasEnded(status));
    return rivalsFor(resources, measuring).length > 0;
  }

  /** Whether neither a campaign of ours nor a manual run has any of these. */
  private isFree({ link, resources }: CampaignRequest): boolean {
    // A lock is a file, so its name comes from the inventory and never from a booking.
    return !this.isMeasuringOn(resources) && isUnlocked(this.inventory, knownResources(this.inventory, link));
  }

  private save(booking: CampaignBooking, status: Status): CampaignBooking {
    writeStatus(this.inventory, booking, status);
    const saved = { ...booking, status };
    this.outlets.publish({ type: "booking", id: booking.request.id, booking: viewOf(this.inventory, saved, true) });
    return saved;
  }

  private launch(booking: CampaignBooking, work: (signal: AbortSignal) => Promise<void>): Status {
    const key = bookingKey(booking);
    const stop = new AbortController();
    // Planning a large campaign takes a while, so the work begins once the round has let go of the calendar.
    const done = new Promise(setImmediate)
      .then(() => work(stop.signal))
      .finally(() => this.tasks.delete(key))
      .then(this.outlets.wake, (error: Error) =>
        this.outlets.complain(`Booking ${booking.request.id}: ${error.message}`),
      );
    this.tasks.set(key, { booking, stop, done });
    return booking.status;
  }

  private async measure(booking: CampaignBooking, signal: AbortSignal): Promise<void> {
    const { inventory } = this;
    const run = new BookedRun(inventory, booking, (event) =>
      this.outlets.publish(liveEvent(booking.request.id, event)),
    );
    const status = await run.run(signal);
    if (isOpen(inventory, booking)) return void this.save(booking, status);
    // No later round will see it.
    const cancelled = this.save(
      booking,
      hasEnded(status) ? status : ended(status, "cancelled", Date.now(), status.error),
    );
    this.tasks.get(bookingKey(booking))!.booking = cancelled;
    await this.conclude(cancelled);
  }

  private async conclude(booking: CampaignBooking): Promise<void> {
    await runHook(this.inventory, viewOf(this.inventory, booking, true)).catch((error: Error) =>
      this.outlets.complain(`The hook failed for booking ${booking.request.id}. ${error.message}`),
    );
    const next = isOpen(this.inventory, booking) ? nextRun(booking) : undefined;
    this.save(booking, next ?? { ...booking.status, told: true });
  }

  /** Stops the running campaigns, which restores their links; they resume at the next start. */
  async [Symbol.asyncDispose](): Promise<void> {
    for (const { stop } of this.tasks.values()) stop.abort(new Error("The service is stopping."));
    await Promise.all([...this.tasks.values()].map(({ done }) => done));
  }
}
