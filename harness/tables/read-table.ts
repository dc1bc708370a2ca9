import { createRequire } from "node:module";
import type Papaparse from "papaparse";
import { InputError } from "../records/input-error.ts";
import { columnKey, type Table } from "./table.ts";
import { readTextFile } from "./text-file.ts";

// An import would first scan the package's source for its exports, which takes longer than parsing most tables.
const Papa = createRequire(import.meta.url)("papaparse") as typeof Papaparse;

export const TABLE_LIMITS = { mebibytes: 128, rows: 1_000_000, columns: 1000, cells: 10_000_000 } as const;

// The comma is last, so that a lone column of decimal commas stays one column.
const SEPARATORS = ["\t", ";", "|", ","];
const HEADER_SEARCH = { rows: 50, characters: 262_144 };

interface Header {
  readonly delimiter: string;
  /** Where its line starts in the text, and that line's number. */
  readonly offset: number;
  readonly line: number;
}

/** The header is the line, and the separator the one, that gives most expected names, and then most names. */
function findHeader(text: string, expected: readonly string[]): Header | undefined {
  const wanted = new Set(expected.map(columnKey));
  const lines = text.slice(0, HEADER_SEARCH.characters).split("\n");
  let best: Header | undefined;
  let bestScore = 0;
  for (let index = 0, offset = 0, seen = 0; index < lines.length && seen < HEADER_SEARCH.rows; index++) {
    const line = lines[index]!;
    if (/\p{L}/u.test(line)) {
      seen++;
      for (const delimiter of SEPARATORS) {
        const cells = Papa.parse<string[]>(line, { delimiter, newline: "\n" }).data[0]!;
        const names = cells.filter((cell) => /^\W*\p{L}/u.test(cell));
        const matches = new Set(names.map(columnKey).filter((key) => wanted.has(key))).size;
        const score = matches * HEADER_SEARCH.characters + names.length;
        if (score > bestScore) [best, bestScore] = [{ delimiter, offset, line: index + 1 }, score];
      }
    }
    offset += line.length + 1;
  }
  return best;
}

/** Counts before parsing, so that a table over a limit is refused before it fills memory. */
function checkSize(text: string, delimiter: string, source: string): void {
  const exceeds = (character: string, most: number): boolean => {
    if (text.length <= most) return false;
    let count = 0;
    for (let at = text.indexOf(character); at >= 0 && count <= most; at = text.indexOf(character, at + 1)) count++;
    return count > most;
  };
  const { rows, cells } = TABLE_LIMITS;
  if (exceeds("\n", rows + 1)) throw new InputError(`${source}: expected at most ${rows} rows, got more.`);
  if (exceeds(delimiter, cells)) throw new InputError(`${source}: expected at most ${cells} cells, got more.`);
}

const isNote = (cells: readonly string[]): boolean =>
  cells.every((cell, column) => cell === "" || (column === 0 && /^(#|```)/.test(cell)));

/** `expected` names columns that the caller will ask for; they tell the header from titles above it. */
export function parseTable(content: string, source: string, expected: readonly string[] = []): Table {
  const whole = content.replace(/\r\n?/g, "\n");
  const header = findHeader(whole, expected);
  if (!header) throw new InputError(`${source}:1: expected a header of column names, got none.`);
  const { delimiter } = header;
  const text = whole.slice(header.offset);
  checkSize(text, delimiter, source);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });

  const columns = data[0]!.map((name) => name.trim());
  while (columns.at(-1) === "") columns.pop();
  if (columns.length > TABLE_LIMITS.columns)
    throw new InputError(
      `${source}:${header.line}: expected at most ${TABLE_LIMITS.columns} columns, got ${columns.length}.`,
    );

  const rows: string[][] = [];
  const lines: number[] = [];
  const hasQuotes = text.includes('"');
  for (let index = 0, nextLine = header.line; index < data.length; index++) {
    const cells = data[index]!;
    const line = nextLine++;
    if (index === errors[0]?.row)
      throw new InputError(`${source}:${line}: expected a quoted cell to end with a quote and a separator, got none.`);
    for (let column = 0; column < cells.length; column++) {
      if (hasQuotes && cells[column]!.includes("\n")) nextLine += cells[column]!.split("\n").length - 1;
      cells[column] = cells[column]!.trim();
    }
    while (cells.length > columns.length && cells.at(-1) === "") cells.pop();
    // Files joined with `cat` repeat their header.
    if (isNote(cells) || columns.every((name, column) => cells[column] === name)) continue;
    if (cells.length !== columns.length)
      throw new InputError(
        `${source}:${line}: expected ${columns.length} cells, as in the header on line ${header.line}, got ${cells.length}.`,
      );
    rows.push(cells);
    lines.push(line);
  }
  if (rows.length === 0) throw new InputError(`${source}:${header.line}: expected rows below the header, got none.`);
  return { source, columns, rows, lines };
}

/** Reads a CSV or TSV file, packed with gzip if its name ends in .gz. */
export const readTable = (path: string, expected: readonly string[] = []): Table =>
  parseTable(readTextFile(path, TABLE_LIMITS.mebibytes), path, expected);
