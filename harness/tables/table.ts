import { InputError } from "../records/input-error.ts";

export type TableValue = string | number | boolean | null | undefined;

/** Cells as they were written. `numberColumn`, `textColumn` and `booleanColumn` give them a meaning. */
export interface Table {
  /** The file or run, for messages. */
  readonly source: string;
  readonly columns: readonly string[];
  /** Each has one cell a column. */
  readonly rows: readonly (readonly TableValue[])[];
  /** Each row's line in the file, if there is a file. */
  readonly lines?: readonly number[];
}

/** What two spellings of one name share: `RTT (ms)`, `rttMs` and `rtt_ms` are the same column. */
export const columnKey = (name: string): string =>
  name
    .toLowerCase()
    .replaceAll("%", "percent")
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Quotes a piece of the user's file in a message. */
export const quoted = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

export function tableFromRecords(source: string, records: readonly object[]): Table {
  const columns = Object.keys(records[0] ?? {});
  const rows = records.map((record) => columns.map((name) => (record as Record<string, TableValue>)[name]));
  return { source, columns, rows };
}

function matchingColumns({ columns }: Table, name: string): number[] {
  const where = (same: (column: string) => boolean): number[] =>
    columns.flatMap((column, index) => (same(column) ? [index] : []));
  const exact = where((column) => column === name);
  return exact.length > 0 ? exact : where((column) => columnKey(column) === columnKey(name));
}

export const hasColumn = (table: Table, name: string): boolean => matchingColumns(table, name).length > 0;

export function columnIndex(table: Table, name: string): number {
  const matches = matchingColumns(table, name);
  if (matches.length === 1) return matches[0]!;
  const found =
    matches.length === 0
      ? `only ${table.columns.slice(0, 40).map(quoted).join(", ")}`
      : `${matches.length} (columns ${matches.map((index) => index + 1).join(" and ")})`;
  throw new InputError(`${table.source}: expected one column named ${name} in the header, got ${found}.`);
}

export const rowPlace = (table: Table, row: number): string =>
  table.lines ? `${table.source}:${table.lines[row]}` : `${table.source}, row ${row + 1}`;

/** `file:line: column must be EXPECTED, got "CELL".` */
export function cellError(table: Table, row: number, name: string, expected: string): InputError {
  const column = columnIndex(table, name);
  const cell = String(table.rows[row]![column] ?? "");
  const found = cell === "" ? "an empty cell" : quoted(cell);
  return new InputError(`${rowPlace(table, row)}: ${table.columns[column]} must be ${expected}, got ${found}.`);
}
