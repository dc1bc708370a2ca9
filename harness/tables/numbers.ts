import type { Table } from "./table.ts";

export type DecimalMark = "." | ",";

/** Digits with their marks, an exponent and a unit. */
const NUMBER = /^([-+−]?)([\d.,](?:[\d.,'’\s]{0,60}\d)?\.?)(e[-+]?\d+)?\s*([%\p{L}/]*)$/iu;
/** A thousand and more, or one and a bit: only the rest of the table can tell. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const WELL_FORMED = {
  ".": /^(\d*|[1-9]\d{0,2}([,'’\s]\d{3})+)(\.\d*)?$/,
  ",": /^(\d*|[1-9]\d{0,2}([.'’\s]\d{3})+)(,\d*)?$/,
};

/** The marks under which the digits make a number. */
const fittingMarks = (digits: string): DecimalMark[] =>
  ([".", ","] as const).filter((mark) => WELL_FORMED[mark].test(digits));

export const looksNumeric = (cell: string): boolean => NUMBER.test(cell);

function marksProvedBy(table: Table, columns: readonly number[]): Set<DecimalMark> {
  const proved = new Set<DecimalMark>();
  for (const row of table.rows) {
    for (const column of columns) {
      const cell = row[column];
      const marks = typeof cell === "string" ? fittingMarks(NUMBER.exec(cell)?.[2] ?? "") : [];
      if (marks.length === 1) proved.add(marks[0]!);
    }
  }
  return proved;
}

const commaTables = new WeakMap<Table, boolean>();

/** Whether any cell has a comma between digits. Most tables have none, and need no second look at their numbers. */
export function hasCommas(table: Table): boolean {
  if (!commaTables.has(table)) {
    const inCell = (cell: unknown): boolean => typeof cell === "string" && cell.includes(",") && looksNumeric(cell);
    commaTables.set(
      table,
      table.rows.some((row) => row.some(inCell)),
    );
  }
  return commaTables.get(table)!;
}

/** The mark that the column's other cells prove, or failing them the other columns. */
export function decimalMarkOf(table: Table, column: number): DecimalMark | undefined {
  if (!hasCommas(table)) return ".";
  let proved = marksProvedBy(table, [column]);
  if (proved.size === 0) proved = marksProvedBy(table, [...table.columns.keys()]);
  return proved.size === 1 ? [...proved][0] : undefined;
}

export type ParsedNumber = { readonly value: number; readonly unit: string } | "ambiguous" | undefined;

/** `decimalMark` is asked only about a cell such as 1,234. */
export function parseNumber(cell: string, decimalMark: () => DecimalMark | undefined): ParsedNumber {
  const [, sign, digits = "", exponent, unit = ""] = NUMBER.exec(cell) ?? [];
  if (!/\d/.test(digits)) return undefined;
  const ambiguous = AMBIGUOUS.test(digits);
  const mark = ambiguous ? (exponent ? digits.at(-4) : decimalMark()) : fittingMarks(digits)[0];
  if (!mark) return ambiguous ? "ambiguous" : undefined;
  const plain = digits.replace(mark === "." ? /[^\d.]/g : /[^\d,]/g, "").replace(",", ".");
  return { value: Number(`${sign === "−" ? "-" : sign}${plain}${exponent ?? ""}`), unit };
}
