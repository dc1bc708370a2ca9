import { InputError } from "../records/input-error.ts";
import { type DecimalMark, decimalMarkOf, hasCommas, looksNumeric, parseNumber } from "./numbers.ts";
import { cellError, columnIndex, type Table, type TableValue } from "./table.ts";
import { unitFactor } from "./units.ts";

export interface NumberRule {
  readonly least?: number;
  readonly most?: number;
  /** Zero and below are refused. */
  readonly positive?: boolean;
  /** An empty cell, or one such as NA, is read as NaN instead of being refused. */
  readonly optional?: boolean;
}

const MISSING = /^(|-|na|n\/a|#n\/a|nan|null|none)$/i;

function describe({ least, most, positive }: NumberRule): string {
  if (positive) return most === undefined ? "a number above 0" : `a number above 0 and at most ${most}`;
  if (least === undefined) return most === undefined ? "a number" : `a number of at most ${most}`;
  return most === undefined ? `a number of at least ${least}` : `a number from ${least} to ${most}`;
}

/** `Number` would also take 0x10, 0b1 and 0o7. */
const hasRadix = (cell: string): boolean => cell.charCodeAt(1) > 57 && cell.charCodeAt(0) === 48;

/** A column's numbers, in the unit that `name` ends in: `93ms` is 93 in `rtt_ms` and 0.093 in `rtt_s`. */
export function numberColumn(table: Table, name: string, rule: NumberRule = {}): Float64Array {
  const column = columnIndex(table, name);
  const { least = -Infinity, most = Infinity, positive = false, optional = false } = rule;
  const plain = !hasCommas(table);
  let mark: [DecimalMark | undefined] | undefined;
  const decimalMark = (): DecimalMark | undefined => (mark ??= [decimalMarkOf(table, column)])[0];

  function readSpelling(cell: string, row: number): number {
    const parsed = parseNumber(cell, decimalMark);
    if (parsed === "ambiguous")
      throw cellError(table, row, name, "written with a decimal point and no thousands mark, as this reads two ways");
    if (!parsed?.unit) return parsed?.value ?? NaN;
    const factor = unitFactor(name, parsed.unit);
    if (factor === undefined) throw cellError(table, row, name, "a plain number, or in a unit that fits its name");
    return factor === 1 ? parsed.value : Number((parsed.value * factor).toPrecision(15));
  }

  const values = new Float64Array(table.rows.length);
  for (let row = 0; row < values.length; row++) {
    const cell = table.rows[row]![column] ?? "";
    let value = typeof cell === "number" ? cell : NaN;
    if (typeof cell === "string" && cell !== "") {
      if (plain && !hasRadix(cell)) value = Number(cell);
      if (Number.isNaN(value)) value = readSpelling(cell, row);
    }
    const fits = Number.isFinite(value) && value >= least && value <= most && (!positive || value > 0);
    if (!fits && !(optional && MISSING.test(String(cell)))) throw cellError(table, row, name, describe(rule));
    values[row] = value;
  }
  return values;
}

const plainLabel = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/(?<=\p{L})\.$/u, "");

/** A column's labels in one spelling, so that `CUBIC`, `cubic` and `Cubic.` are one label. */
export function textColumn(table: Table, name: string, { optional = false } = {}): string[] {
  const column = columnIndex(table, name);
  const labels = new Map<TableValue, string>();
  return table.rows.map((cells, row) => {
    const cell = cells[column];
    const label = labels.get(cell) ?? labels.set(cell, plainLabel(String(cell ?? ""))).get(cell)!;
    if (label === "" && !optional) throw cellError(table, row, name, "a name");
    return label;
  });
}

export function booleanColumn(table: Table, name: string): boolean[] {
  return textColumn(table, name, { optional: true }).map((label, row) => {
    if (/^(true|t|yes|y|1)$/.test(label)) return true;
    if (/^(false|f|no|n|0)$/.test(label)) return false;
    throw cellError(table, row, name, "true or false");
  });
}

/** Goes by most of the filled cells, so that a typing slip in a column of numbers is refused and not learnt as a label. */
export function holdsNumbers(table: Table, name: string): boolean {
  const column = columnIndex(table, name);
  const sample = table.rows.slice(0, 200).map((cells) => String(cells[column] ?? ""));
  const filled = sample.filter((cell) => !MISSING.test(cell));
  return 2 * filled.filter(looksNumeric).length >= filled.length;
}

/** One object a row, for JSON. A column becomes numbers if every filled cell reads as one, and otherwise stays as it is. */
export function typedRecords(table: Table): Record<string, TableValue>[] {
  const numbers = table.columns.map((name) => {
    try {
      return numberColumn(table, name, { optional: true });
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  });
  return table.rows.map((cells, row) =>
    Object.fromEntries(table.columns.map((name, column) => [name, numbers[column]?.[row] ?? cells[column]])),
  );
}
