import type { TableValue } from "./table.ts";
import { writeTextFile } from "./text-file.ts";

const NEEDS_CARE = /^[-+=@\s]|[",;\t\r\n]|\s$/;
const FORMULA = /^\s*[-+=@]|^[\t\r]/;
const SIGNED_NUMBER = /^[-+][\d.,]+(e[-+]?\d+)?$/i;

function formatCell(value: TableValue): string {
  if (typeof value !== "string") return value === null || value === undefined || Number.isNaN(value) ? "" : `${value}`;
  if (!NEEDS_CARE.test(value)) return value;
  // A spreadsheet would run such text; after an apostrophe it shows it.
  const text = FORMULA.test(value) && !SIGNED_NUMBER.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One line of CSV, with its line end. Null, undefined and NaN are empty cells. */
const csvLine = (cells: readonly TableValue[]): string => `${cells.map(formatCell).join(",")}\n`;

export interface CsvContent {
  readonly columns: readonly string[];
  readonly rows: Iterable<readonly TableValue[]>;
}

/** Takes a `Table`, or any header and rows. */
export function formatCsv({ columns, rows }: CsvContent): string {
  const lines = [csvLine(columns)];
  for (const row of rows) lines.push(csvLine(row));
  return lines.join("");
}

/** Writes the whole file or nothing, packed with gzip if its name ends in .gz. */
export const writeCsv = (path: string, content: CsvContent): void => writeTextFile(path, formatCsv(content));
