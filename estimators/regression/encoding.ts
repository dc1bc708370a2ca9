import type { Matrix } from "../linalg/matrix.ts";
import { extent } from "../linalg/statistics.ts";
import { DataError } from "./learner.ts";

export type Column = ArrayLike<number> | readonly string[];
/** Columns by name, all of one length. */
export type Columns = Readonly<Record<string, Column>>;

export interface NumberInput {
  readonly name: string;
  /** The learner sees the logarithm. */
  readonly log: boolean;
  /** The range that training covered. */
  readonly least: number;
  readonly most: number;
}

/** The learner sees one column of 0 and 1 for each label. */
export interface LabelInput {
  readonly name: string;
  readonly labels: readonly string[];
}

export type Input = NumberInput | LabelInput;

const MOST_LABELS = 100;
/** Each label becomes a column, so a small table can encode to a large matrix. */
const MOST_ENCODED = { columns: 1000, cells: 20_000_000 };

function columnNamed(columns: Columns, name: string): Column {
  if (!Object.hasOwn(columns, name)) throw new DataError(`expected a column named ${name}, got none`);
  return columns[name]!;
}

export function fitInput(columns: Columns, name: string, log: boolean): Input {
  const column = columnNamed(columns, name);
  if (typeof column[0] !== "string") return { name, log, ...extent(column as ArrayLike<number>) };
  const labels = [...new Set(column as readonly string[])].sort();
  if (labels.length > MOST_LABELS)
    throw new DataError(`expected at most ${MOST_LABELS} different labels in ${name}, got ${labels.length}`);
  return { name, labels };
}

export const inputWidth = (input: Input): number => ("labels" in input ? input.labels.length : 1);

function encodeNumber(value: unknown, name: string, log: boolean): number {
  if (typeof value !== "number" || !Number.isFinite(value) || (log && value <= 0))
    throw new DataError(`${name} must be a number${log ? " above 0" : ""}, got ${String(value)}`);
  return log ? Math.log(value) : value;
}

export function encodeNumbers(columns: Columns, name: string, log: boolean): Float64Array {
  const column = columnNamed(columns, name);
  const values = new Float64Array(column.length);
  for (let row = 0; row < values.length; row++) values[row] = encodeNumber(column[row], name, log);
  return values;
}

export function encode(inputs: readonly Input[], columns: Columns): Matrix {
  const rows = inputs[0] ? columnNamed(columns, inputs[0].name).length : 0;
  const width = inputs.reduce((total, input) => total + inputWidth(input), 0);
  const mostWidth = Math.min(MOST_ENCODED.columns, Math.floor(MOST_ENCODED.cells / rows));
  if (width > mostWidth)
    throw new DataError(`expected at most ${mostWidth} features and labels for ${rows} rows, got ${width}`);
  const data = new Float64Array(rows * width);
  let first = 0;
  for (const input of inputs) {
    const column = columnNamed(columns, input.name);
    for (let row = 0, at = first; row < rows; row++, at += width) {
      if ("labels" in input) {
        const label = input.labels.indexOf(column[row] as string);
        if (label < 0)
          throw new DataError(`${input.name} must be one of ${input.labels.join(", ")}, got ${column[row]}`);
        data[at + label] = 1;
      } else data[at] = encodeNumber(column[row], input.name, input.log);
    }
    first += inputWidth(input);
  }
  return { rows, columns: width, data };
}

export interface Extrapolation {
  readonly input: NumberInput;
  readonly rows: readonly number[];
}

/** The rows that lie outside the range of training, for each input that has any. */
export function findExtrapolation(inputs: readonly Input[], columns: Columns): Extrapolation[] {
  return inputs.flatMap((input) => {
    if ("labels" in input) return [];
    const values = encodeNumbers(columns, input.name, false);
    const rows: number[] = [];
    values.forEach((value, row) => (value < input.least || value > input.most) && rows.push(row));
    return rows.length > 0 ? [{ input, rows }] : [];
  });
}
