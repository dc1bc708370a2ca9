import type { Host } from "../host/host.ts";
import type { Loss } from "./condition.ts";
import type { Delay, Emulator } from "./emulator.ts";

/** Something about a device that would spoil a measurement (a fault), or might (a warning). */
export interface Finding {
  readonly severity: "fault" | "warning";
  readonly message: string;
  readonly fix: string;
}

/** One request to a device and its answer, with no secret in either. */
export interface Exchange {
  readonly request: string;
  readonly answer: string;
  readonly milliseconds: number;
}
export type Transcript = (exchange: Exchange) => void;

/** What a killed run wrote down. Anyone may have written it. */
export interface Leftover {
  /** What `saved` gave, not yet checked. */
  readonly found: unknown;
  /** The device holds one of each, unless someone has changed it since. */
  readonly delays: readonly Delay[];
  readonly losses: readonly (Loss | null)[];
  /** Whether this user or root wrote it. If not, it must never add to a link's impairment. */
  readonly trusted: boolean;
}

/** An emulator that outlives the harness. Opening one reaches it, and impairs nothing. */
export interface Device<Settings = unknown> extends Emulator<Settings> {
  findings(): Promise<Finding[]>;
  /** The part of a snapshot that `repair` needs, if any: typed settings only. */
  saved?(settings: Settings): unknown;
  /** Undoes a killed run's changes. Returns a sentence for each setting that it could not put back. */
  repair(leftover: Leftover): Promise<string[]>;
}

/** An interface through which a link's packets come in. */
export interface Ingress {
  readonly host: Host;
  readonly interface: string;
}

export interface DeviceContext {
  /** The data interfaces of the link's first and second hosts. */
  readonly ends: readonly [Ingress, Ingress];
  /** Another of the inventory's hosts. */
  readonly host: (name: string) => Host;
  /** Where the inventory's relative paths start. */
  readonly folder: string;
  readonly transcript: Transcript;
}
