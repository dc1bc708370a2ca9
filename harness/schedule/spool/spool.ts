import { existsSync, lstatSync, renameSync } from "node:fs";
import { findLink, linkResources, stateFolder, type Inventory } from "../../inventory/inventory.ts";
import { sharedFolder } from "../../locks/state-folder.ts";
import { ownUid } from "../../locks/user-name.ts";
import { InputError } from "../../records/input-error.ts";
import { checkRecurrence } from "../calendar/recurrence.ts";
import {
  bookingKey,
  freshStatus,
  requestSchema,
  statusSchema,
  type Booking,
  type Request,
  type Status,
} from "./booking.ts";
import { errorCode, namesIn, randomName, readOwnedFile, syncFolder, writeOwnedFile } from "./owned-file.ts";
import { servicePath, SHARED, sharedPath } from "./places.ts";

// A booking is ID.json while it is open, and closed-TIME-ID-CHANCE.json afterwards, so that the past costs no reading.
const OPEN = /^([0-9a-f]{8})\.json$/;
const CLOSED = /^closed-(\d{13})-([0-9a-f]{8})-[0-9a-f]{8}\.json$/;

export interface Spool {
  readonly open: readonly Booking[];
  /** The latest first. */
  readonly closed: readonly Booking[];
  /** One message for each file that was passed over. */
  readonly problems: readonly string[];
}

export interface SpoolQuery {
  /** How many closed bookings to read as well. */
  readonly closed?: number;
  readonly id?: string | undefined;
}

const statusFile = (inventory: Inventory, key: string): string => servicePath(inventory, `${key}.json`);

/** What a link uses by the reader's inventory, which may lack it. */
export function knownResources(inventory: Inventory, link: string): string[] {
  try {
    return linkResources(inventory, findLink(inventory, link));
  } catch {
    return [];
  }
}

/** A status that a power cut has damaged is as good as none: the run's folder knows which cells are done. */
function readStatus(inventory: Inventory, key: string): Status | undefined {
  try {
    return readOwnedFile(statusFile(inventory, key), statusSchema)?.value;
  } catch (error) {
    if (errorCode(error)) throw error;
    return undefined;
  }
}

function readBooking(inventory: Inventory, name: string): Booking | undefined {
  const found = readOwnedFile(sharedPath(inventory, "spool", name), requestSchema);
  if (!found) return undefined;
  const [, closedAt, id = OPEN.exec(name)![1]] = CLOSED.exec(name) ?? [];
  if (found.value.id !== id) throw new Error("its id is not the one in its name");
  // It holds all that its link uses, whatever its own file says.
  const request = {
    ...found.value,
    resources: [...found.value.resources, ...knownResources(inventory, found.value.link)],
  };
  const filed = {
    uid: found.stats.uid,
    filedMs: found.stats.ctimeMs,
    closedMs: closedAt ? Number(closedAt) : undefined,
  };
  if (request.kind !== "campaign") return { ...filed, request };
  if (!closedAt) checkRecurrence(request);
  return {
    ...filed,
    request,
    status: readStatus(inventory, bookingKey({ ...filed, request })) ?? freshStatus(request),
  };
}

/** Reads without writing or locking anything. */
export function readSpool(inventory: Inventory, { closed = 0, id = "" }: SpoolQuery = {}): Spool {
  const names = namesIn(sharedPath(inventory, "spool")).filter((name) => name.includes(id));
  const problems: string[] = [];
  const read = (name: string): Booking | never[] => {
    try {
      const booking = readBooking(inventory, name);
      return booking && (id === "" || booking.request.id === id) ? booking : [];
    } catch (error) {
      problems.push(`${sharedPath(inventory, "spool", name)} is not a booking: ${(error as Error).message}.`);
      return [];
    }
  };
  const latest =
    closed > 0
      ? names
          .filter((name) => CLOSED.test(name))
          .sort()
          .slice(-closed)
          .reverse()
      : [];
  return { open: names.filter((name) => OPEN.test(name)).flatMap(read), closed: latest.flatMap(read), problems };
}

/** The booking, open or closed, whose id a user has typed. */
export function findBooking(inventory: Inventory, typedId: string): Booking {
  const id = typedId.trim().toLowerCase();
  // One that is closed between the listing and the reading is under its new name the second time.
  for (let tries = 0; tries < 2 && id !== ""; tries++) {
    const { open, closed } = readSpool(inventory, { id, closed: Infinity });
    const found = open[0] ?? closed[0];
    if (found) return found;
  }
  throw new InputError(`No booking has the id "${typedId}". \`mpiwan schedule list\` shows the ids.`);
}

const requestFile = (inventory: Inventory, id: string): string => sharedPath(inventory, "spool", `${id}.json`);

export const isOpen = (inventory: Inventory, { request, uid }: Booking): boolean =>
  lstatSync(requestFile(inventory, request.id), { throwIfNoEntry: false })?.uid === uid;

export function newId(inventory: Inventory): string {
  const id = randomName();
  return existsSync(requestFile(inventory, id)) ? newId(inventory) : id;
}

export function writeRequest(inventory: Inventory, request: Request, durable = true): void {
  const folder = sharedFolder(stateFolder(inventory), SHARED.spool);
  const { mode } = lstatSync(folder);
  if (mode & 0o022 && !(mode & 0o1000)) {
    throw new Error(`${folder} lets any user remove another's booking. Its owner must run: chmod +t ${folder}`);
  }
  writeOwnedFile(requestFile(inventory, request.id), request, { durable });
}

export const writeStatus = (inventory: Inventory, booking: Booking, status: Status, durable = true): void =>
  writeOwnedFile(statusFile(inventory, bookingKey(booking)), status, { durable });

/** The sticky bit leaves this to the booking's owner, the spool's owner and root. */
export function closeBooking(inventory: Inventory, id: string): void {
  renameSync(
    requestFile(inventory, id),
    sharedPath(inventory, "spool", `closed-${Date.now()}-${id}-${randomName()}.json`),
  );
  syncFolder(sharedPath(inventory, "spool"));
}

/** This user's request, as others will read it. */
export function asBooking(request: Request): Booking {
  const filed = { uid: ownUid(), filedMs: Date.now() };
  return request.kind === "campaign" ? { ...filed, request, status: freshStatus(request) } : { ...filed, request };
}
