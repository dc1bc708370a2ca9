import { InputError } from "../records/input-error.ts";
import { numberColumn } from "../tables/columns.ts";
import { looksNumeric } from "../tables/numbers.ts";
import { parseTable } from "../tables/read-table.ts";
import { hasColumn, quoted, type Table } from "../tables/table.ts";
import { unitFactor } from "../tables/units.ts";

export const MOST_TIMES = 100_000;
/** Far beyond any call; a larger number is a slip. */
const RULE = { least: 0, most: 1e9 };

/** Between the times of a list on one line. A comma with digits alone on both sides is a decimal mark. */
const BETWEEN_TIMES = /\s*;\s*|,\s+|(?<=\.\d+),|\s+(?=[\d.])/;
const NAMES_TIMES = /tim(e|ing)|sec|duration|elapsed|latenc|sendrecv/i;
const NAMES_OTHER_UNIT = /milli|micro|nano|minute|(?<![a-z])[muµn]s(ecs?)?(?![a-z])/i;

/** The list as a table, if it has no header: a time a line, or all on one line. */
function bareList(text: string, source: string): Table | undefined {
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ text: line.trim().replace(/^"(.*)"$|[,;]+$/, "$1"), line: index + 1 }))
    .filter((each) => each.text !== "" && !each.text.startsWith("#"));
  if (lines.length === 0) throw new InputError(`${source}: expected execution times, got an empty file.`);
  if (!looksNumeric(lines[0]!.text.split(BETWEEN_TIMES)[0]!)) return undefined;
  const remark = /^\s*#.*/m.exec(text)?.[0] ?? "";
  if (NAMES_OTHER_UNIT.test(remark) && !/\p{L}$/u.test(lines[0]!.text)) throw otherUnit(source, remark);
  const cells =
    lines.length > 1 ? lines : lines[0]!.text.split(BETWEEN_TIMES).map((cell) => ({ ...lines[0]!, text: cell }));
  return { source, columns: ["seconds"], rows: cells.map((cell) => [cell.text]), lines: cells.map(({ line }) => line) };
}

const otherUnit = (source: string, words: string): InputError =>
  new InputError(
    `${source}: ${quoted(words.trim())} suggests a unit other than seconds. Head the list with time_ms or time_us.`,
  );

function secondsIn(table: Table): Float64Array {
  const [name] = table.columns as [string];
  if (hasColumn(table, "seconds") || table.columns.length > 1) return numberColumn(table, "seconds", RULE);
  const perSecond = unitFactor(name, "s");
  if (perSecond) return numberColumn(table, name, RULE).map((time) => time / perSecond);
  if (NAMES_OTHER_UNIT.test(name)) throw otherUnit(table.source, name);
  return numberColumn(NAMES_TIMES.test(name) ? { ...table, columns: ["seconds"] } : table, "seconds", RULE);
}

/** Execution times in seconds: a bare list, a lone column under a heading that speaks of time, or a table's `seconds` column. */
export function parseTimes(text: string, source: string): number[] {
  const table = bareList(text, source) ?? parseTable(text, source, ["seconds", "time_s", "time_ms", "time_us"]);
  if (table.rows.length > MOST_TIMES)
    throw new InputError(`${source}: expected at most ${MOST_TIMES} times, got ${table.rows.length}.`);
  return [...secondsIn(table)];
}
