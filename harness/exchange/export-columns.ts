import type { CellRow } from "../store/cell-rows.ts";
import type { RepeatRow } from "../store/rows.ts";

/** Declared, so that a Parquet column has one type in every run, even where it is empty. */
export type ColumnType = "STRING" | "DOUBLE" | "INT32" | "BOOLEAN";

const LEADING = { distribution: "STRING", rtt_ms: "DOUBLE", loss_percent: "DOUBLE", message_bytes: "INT32" } as const;
const LINK = {
  measured_rtt_ms: "DOUBLE",
  measured_loss_percent: "DOUBLE",
  congestion_control: "STRING",
  loss_direction: "STRING",
  rate_mbps: "DOUBLE",
  jitter_ms: "DOUBLE",
} as const;
const IDENTITY = { replicate: "INT32", cell: "STRING", link: "STRING" } as const;

export const REPEAT_COLUMNS: Record<keyof RepeatRow, ColumnType> = {
  ...LEADING,
  repeat: "INT32",
  seconds: "DOUBLE",
  rank0_seconds: "DOUBLE",
  rank1_seconds: "DOUBLE",
  censored: "BOOLEAN",
  ...LINK,
  time_kind: "STRING",
  ...IDENTITY,
};

export const CELL_COLUMNS: Record<keyof CellRow, ColumnType> = {
  ...LEADING,
  state: "STRING",
  attempts: "INT32",
  repeats: "INT32",
  censored_repeats: "INT32",
  unstarted_repeats: "INT32",
  min_seconds: "DOUBLE",
  median_seconds: "DOUBLE",
  mean_seconds: "DOUBLE",
  max_seconds: "DOUBLE",
  ...LINK,
  workload: "STRING",
  ...IDENTITY,
  started_at: "STRING",
  faults: "STRING",
};
