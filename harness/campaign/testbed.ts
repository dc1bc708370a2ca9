import type { Measurement } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import type { LinkRecord } from "../records/link-record.ts";

/** Measures one cell at a time: a local pair of hosts, an inventory's link, or a recording. */
export interface Lane {
  readonly link: string;
  /** Waits until the lane can take a cell without disturbing the others. */
  admit?(signal: AbortSignal): Promise<void>;
  /** A failure that costs only this attempt is an observation. Throws on abort, or when no cell could be measured. */
  measure(cell: Cell, attempt: number, signal: AbortSignal): Promise<Measurement>;
}

/** Disposing of it leaves everything as it was found. */
export interface Testbed extends AsyncDisposable {
  readonly links: readonly LinkRecord[];
  readonly lanes: readonly Lane[];
  /** A recording knows each cell's last attempt; a live testbed leaves the bound to the orchestrator. */
  lastAttempt?(cell: Cell): number;
}
