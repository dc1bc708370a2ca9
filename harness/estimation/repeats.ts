import type { Columns } from "../../estimators/regression/encoding.ts";
import { booleanColumn, numberColumn, textColumn } from "../tables/columns.ts";
import { hasColumn, type Table } from "../tables/table.ts";

export const REPEAT_COLUMNS = ["distribution", "rtt_ms", "loss_percent", "seconds"] as const;

/** Whoever times a call also knows these, so they are features wherever they vary. */
const KNOWN_SETTINGS = ["message_bytes", "congestion_control"];
/** With the condition, these tell one connection from another. */
const CELL_COLUMNS = ["cell", "replicate", ...KNOWN_SETTINGS];

/** Far beyond any link or call; a larger number is a slip. */
const MOST = { rttMs: 1e9, seconds: 1e9 };

export const isRepeatTable = (table: Table): boolean => REPEAT_COLUMNS.every((name) => hasColumn(table, name));

/** What RTT and loss are estimated from. The other columns of an export give the answer away, or say nothing. */
export function repeatFeatures(table: Table): string[] {
  const varies = (name: string): boolean => {
    const labels = new Set(hasColumn(table, name) ? textColumn(table, name, { optional: true }) : []);
    return labels.size > 1 && !labels.has("");
  };
  return ["seconds", ...KNOWN_SETTINGS.filter(varies)];
}

export interface Repeats {
  readonly distribution: readonly string[];
  readonly rttMs: Float64Array;
  readonly lossPercent: Float64Array;
  readonly seconds: Float64Array;
  readonly censored: readonly boolean[];
  /** A label that the repeats of one cell share. */
  readonly cell: readonly string[];
  readonly features: Columns;
}

export function readRepeats(table: Table): Repeats {
  const distribution = textColumn(table, "distribution");
  const rttMs = numberColumn(table, "rtt_ms", { least: 0, most: MOST.rttMs });
  const lossPercent = numberColumn(table, "loss_percent", { least: 0, most: 100 });
  const seconds = numberColumn(table, "seconds", { least: 0, most: MOST.seconds });
  const censored = hasColumn(table, "censored") ? booleanColumn(table, "censored") : distribution.map(() => false);
  const settings = CELL_COLUMNS.filter((name) => hasColumn(table, name)).map((name) =>
    textColumn(table, name, { optional: true }),
  );
  const cell = distribution.map((name, row) =>
    [name, rttMs[row], lossPercent[row], ...settings.map((labels) => labels[row])].join(" "),
  );
  const feature = (name: string) =>
    name === "seconds"
      ? seconds
      : name === "message_bytes"
        ? numberColumn(table, name, { least: 0 })
        : textColumn(table, name);
  const features = Object.fromEntries(repeatFeatures(table).map((name) => [name, feature(name)]));
  return { distribution, rttMs, lossPercent, seconds, censored, cell, features };
}
