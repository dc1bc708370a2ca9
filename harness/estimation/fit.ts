import type { Column } from "../../estimators/regression/encoding.ts";
import { type Method, METHOD_NAMES, type MethodName, METHODS } from "../../estimators/regression/method.ts";
import { fitPipeline, type Pipeline } from "../../estimators/regression/pipeline.ts";
import { groupNumbers } from "../../estimators/validation/folds.ts";
import { InputError } from "../records/input-error.ts";
import { holdsNumbers, numberColumn, textColumn } from "../tables/columns.ts";
import { columnIndex, columnKey, hasColumn, quoted, type Table } from "../tables/table.ts";
import { isRepeatTable, repeatFeatures } from "./repeats.ts";
import { blaming, readSource, type Source } from "./source.ts";

export interface FitOptions {
  readonly target: string;
  readonly method: MethodName | Method;
  /** By default every other named column; for the RTT or loss of a run or its export, the execution time. */
  readonly features?: readonly string[] | undefined;
  /** Features, or the target, to learn as logarithms. */
  readonly log?: readonly string[] | undefined;
  /** Also calibrate 90 % intervals, at the cost of five more fits. */
  readonly interval?: boolean | undefined;
  /** Rows that agree in this column are held out together, for fusers and intervals. By default `cell`, if there is one. */
  readonly group?: string | undefined;
  readonly seed?: number | undefined;
  /** Told of rows that a run should have had. */
  readonly onNote?: ((note: string) => void) | undefined;
}

export function methodOf(method: string | Method): Method {
  if (typeof method !== "string") return method;
  const name = METHOD_NAMES.find((each) => columnKey(each) === columnKey(method));
  if (!name) throw new InputError(`The method must be one of ${METHOD_NAMES.join(", ")}, got ${quoted(method)}.`);
  return METHODS[name];
}

function defaultFeatures(table: Table, target: string, group: string | undefined): string[] {
  if (isRepeatTable(table)) {
    const known = repeatFeatures(table);
    if (/^(measured)?(rttms|losspercent)$/.test(columnKey(target))) return known;
    if (columnKey(target) === "seconds") return ["distribution", "rtt_ms", "loss_percent", ...known.slice(1)];
  }
  const isFilled = (column: number): boolean => table.rows.some((cells) => (cells[column] ?? "") !== "");
  return table.columns.filter((name, column) => !["", target, group].includes(name) && isFilled(column));
}

/** Fits one method to a table or a run. The model names its columns as the table does. */
export async function fit(source: Source, options: FitOptions): Promise<Pipeline> {
  const method = methodOf(options.method);
  const { table, notes } = await readSource(source, [options.target, ...(options.features ?? [])]);
  for (const note of notes) options.onNote?.(note);
  const asWritten = (name: string): string => table.columns[columnIndex(table, name)]!;
  const target = asWritten(options.target);
  const group = options.group === undefined ? undefined : asWritten(options.group);
  const features = [...new Set((options.features ?? defaultFeatures(table, target, group)).map(asWritten))];
  if (features.includes(target))
    throw new InputError(`${table.source}: ${target} can't be both the target and a feature.`);
  const log = (options.log ?? []).map(asWritten);
  const stray = log.find((name) => name !== target && !features.includes(name));
  if (stray)
    throw new InputError(`${table.source}: expected a feature or the target to take the logarithm of, got ${stray}.`);

  const read = (name: string): Column =>
    name === target || log.includes(name) || holdsNumbers(table, name)
      ? numberColumn(table, name, { positive: log.includes(name) })
      : textColumn(table, name);
  const columns = Object.fromEntries([target, ...features].map((name) => [name, read(name)]));
  const groupName = group ?? (isRepeatTable(table) && hasColumn(table, "cell") ? "cell" : undefined);
  const groups = groupName === undefined ? undefined : groupNumbers(textColumn(table, groupName));
  const { interval: intervals, seed } = options;
  return blaming(table.source, () => fitPipeline(columns, { method, features, target, log, intervals, groups, seed }));
}
