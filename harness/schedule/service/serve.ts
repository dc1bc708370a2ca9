import { readInventory, stateFolder, type Inventory } from "../../inventory/inventory.ts";
import { viewOf } from "../booking-view.ts";
import { keysIn } from "../events/curve.ts";
import type { LiveEvent } from "../events/messages.ts";
import { Publisher } from "../events/publisher.ts";
import type { Booking } from "../spool/booking.ts";
import { runsFolder, serviceSocket, type ScheduleOptions } from "../spool/places.ts";
import { announceService } from "../spool/presence.ts";
import { Dispatcher } from "./dispatcher.ts";
import { prepareFolders } from "./prepare-folders.ts";
import { repairLinks } from "./repair-links.ts";
import { spoolChanges } from "./spool-changes.ts";

/** Between rounds. The rest grows with a round's length, so that a full spool takes little CPU from the measurements. */
const [REST_MS, LONGEST_REST_MS] = [500, 3000];
const COMPLAINTS_REMEMBERED = 10_000;

export interface ServeOptions extends ScheduleOptions {
  /** Stops the service: running campaigns restore their links, and resume at its next start. */
  readonly signal: AbortSignal;
  /** Hears every event that is published. */
  readonly onEvent?: ((event: LiveEvent) => void) | undefined;
  /** Hears that the service is ready, and of each fault once. */
  readonly log?: ((message: string) => void) | undefined;
}

async function bindEvents(
  inventory: Inventory,
  publisher: Publisher,
  log: (message: string) => void,
): Promise<string[]> {
  const { tcpEvents } = inventory.service;
  const endpoints = [...(tcpEvents?.endpoints ?? [])];
  if (tcpEvents) await publisher.bindTcp(endpoints, keysIn(tcpEvents.secretKeyEnv)[0], keysIn(tcpEvents.clientKeysEnv));
  try {
    await publisher.bindLocal(serviceSocket(inventory), stateFolder(inventory));
    return [`ipc://${serviceSocket(inventory)}`, ...endpoints];
  } catch (error) {
    log(`Campaigns will run without local events: ${(error as Error).message}`);
    return endpoints;
  }
}

/** Runs the booked campaigns, side by side where their links share nothing, until the signal aborts. */
export async function serve(options: ServeOptions): Promise<void> {
  const { signal, onEvent = () => {}, log = () => {} } = options;
  const inventory = readInventory(options.inventory);
  using _folders = prepareFolders(inventory);
  let bookings: readonly Booking[] = [];
  await using publisher = new Publisher(() => bookings.map((booking) => viewOf(inventory, booking, true)));
  const endpoints = await bindEvents(inventory, publisher, log);
  using presence = announceService(inventory);

  const complaints = new Set<string>();
  let wake = (): void => {};
  const complain = (message: string): void => {
    if (complaints.size > COMPLAINTS_REMEMBERED) complaints.clear();
    if (!complaints.has(message)) log(message);
    complaints.add(message);
  };
  const publish = (event: LiveEvent): void => {
    publisher.publish(event);
    onEvent(event);
  };
  await using dispatcher = new Dispatcher(inventory, { publish, complain, wake: () => wake() });
  signal.addEventListener("abort", () => wake(), { once: true });
  log(`Serving ${stateFolder(inventory)}. Runs: ${runsFolder(inventory)}. Events: ${endpoints.join(", ") || "none"}.`);
  await repairLinks(inventory, log);

  while (!signal.aborted) {
    const woken = new Promise<void>((resolve) => (wake = resolve));
    const beganMs = performance.now();
    try {
      const before = bookings;
      bookings = await dispatcher.attend();
      for (const booking of spoolChanges(inventory, before, bookings)) {
        publish({ type: "booking", id: booking.request.id, booking: viewOf(inventory, booking, true) });
      }
      presence.beat();
    } catch (error) {
      complain((error as Error).message);
    }
    const timer = setTimeout(wake, Math.min(LONGEST_REST_MS, Math.max(REST_MS, 10 * (performance.now() - beganMs))));
    await woken;
    clearTimeout(timer);
  }
}
