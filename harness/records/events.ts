import type { Attempt } from "./attempt.ts";
import type { Cell } from "./cell.ts";
import type { LinkRecord } from "./link-record.ts";

/** Counts of cells. A cell is invalid once its attempts are used up. */
export interface Progress {
  readonly total: number;
  readonly valid: number;
  readonly invalid: number;
  readonly secondsLeft: number;
}

export type RunState = "complete" | "paused" | "interrupted" | "failed";

export type RunEvent =
  | { readonly type: "run-started"; readonly name: string; readonly progress: Progress }
  | { readonly type: "notice"; readonly message: string }
  | { readonly type: "link-opened"; readonly record: LinkRecord }
  | { readonly type: "cell-started"; readonly cell: Cell; readonly attempt: number; readonly link: string }
  | { readonly type: "attempt-finished"; readonly attempt: Attempt; readonly progress: Progress }
  | { readonly type: "run-finished"; readonly state: RunState; readonly progress: Progress; readonly error?: string };

export type RunListener = (event: RunEvent) => void;
