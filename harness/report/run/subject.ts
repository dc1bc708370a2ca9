import { rowsByValue } from "../../estimation/evaluation.ts";
import { cellRows, type CellRow } from "../../store/cell-rows.ts";
import type { Run } from "../../store/read-run.ts";
import { repeatRows, type RepeatRow } from "../../store/rows.ts";
import { figureNote } from "../provenance.ts";
import { ascending, rounded, span } from "../wording.ts";

/** A run, in the forms that the report's sections read. */
export interface Subject {
  readonly run: Run;
  readonly repeats: readonly RepeatRow[];
  readonly cells: readonly CellRow[];
  /** Every figure's note. */
  readonly note: string;
  /** A figure of repeats draws one in this many. */
  readonly stride: number;
}

/** Beyond this many values, a setting was sampled, and a line through each of them would be noise. */
export const MOST_GRID_VALUES = 30;
const MOST_REPEATS_DRAWN = 20_000;
const MOST_EXACT_BANDS = 6;
const BANDS = 4;

export function subjectOf(run: Run): Subject {
  const [repeats, cells] = [repeatRows(run), cellRows(run)];
  // Odd, so that it does not keep landing on the same call of each connection.
  const stride = Math.ceil(repeats.length / MOST_REPEATS_DRAWN) | 1;
  return { run, repeats, cells, note: figureNote(run, cells), stride };
}

export const thinned = <T>(items: readonly T[], { stride }: Subject): T[] => items.filter((_, at) => at % stride === 0);

export const thinningNote = ({ stride }: Subject): string => (stride > 1 ? ` One repeat in ${stride} is drawn.` : "");

export const groupedBy = <T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> =>
  new Map([...rowsByValue(items.map(keyOf), items.keys())].map(([key, rows]) => [key, rows.map((row) => items[row]!)]));

export interface Bands {
  /** From the lowest values up. */
  readonly labels: readonly string[];
  readonly labelOf: (value: number | undefined) => string;
}

/** Names a setting's values for a legend: each by itself if there are few, and otherwise in four ranges. */
export function bandsOf(values: readonly (number | undefined)[], unit: string): Bands {
  const each = ascending(values);
  const count = each.length <= MOST_EXACT_BANDS ? each.length : BANDS;
  const labels = new Map<number | undefined, string>();
  for (const band of groupedBy([...each.keys()], (at) => Math.floor((at * count) / each.length)).values()) {
    const label = `${span(
      band.map((at) => each[at]!),
      rounded,
    )} ${unit}`;
    for (const at of band) labels.set(each[at], label);
  }
  return { labels: [...new Set(labels.values())], labelOf: (value) => labels.get(value) ?? "not stated" };
}
