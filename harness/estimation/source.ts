import { DataError } from "../../estimators/regression/learner.ts";
import { InputError } from "../records/input-error.ts";
import type { Run } from "../store/read-run.ts";
import { isRun } from "../store/run-folder.ts";
import { readTable } from "../tables/read-table.ts";
import { type Table, tableFromRecords } from "../tables/table.ts";

/** The path of a table or a run, a shipped run's name, or either one already read. */
export type Source = string | Table | Run;

export interface SourceRows {
  readonly table: Table;
  /** What the user should know about rows that are not there. */
  readonly notes: readonly string[];
}

async function readRunRows(source: string | Run): Promise<SourceRows> {
  // The store's schemas take longer to load than a table takes to read.
  const [{ cellResults, readRun }, { repeatRows }] = await Promise.all([
    import("../store/read-run.ts"),
    import("../store/rows.ts"),
  ]);
  const run = typeof source === "string" ? readRun(source) : source;
  const rows = repeatRows(run);
  if (rows.length === 0) throw new InputError(`${run.folder}: expected a run with timed MPI repeats, got none.`);
  const cells = cellResults(run);
  const unmeasured = cells.filter(({ valid }) => !valid).length;
  const planned = cells.reduce(
    (total, { cell: { workload }, valid }) => total + (valid && workload.kind === "sendrecv" ? workload.repeats : 0),
    0,
  );
  const notes = [...run.damage];
  if (unmeasured > 0) notes.push(`Left out ${unmeasured} of ${cells.length} cells, which have no valid attempt.`);
  if (planned > rows.length)
    notes.push(
      `${planned - rows.length} of ${planned} repeats had not started at their cell's budget, and have no time.`,
    );
  return { table: tableFromRecords(run.folder, rows), notes };
}

export async function readSource(source: Source, expectedColumns: readonly string[]): Promise<SourceRows> {
  if (typeof source !== "string") return "manifest" in source ? readRunRows(source) : { table: source, notes: [] };
  return isRun(source) ? readRunRows(source) : { table: readTable(source, expectedColumns), notes: [] };
}

/** The estimators know no files; this names the one whose data they refuse. */
export function blaming<T>(source: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof DataError ? new InputError(`${source}: ${error.message}.`) : error;
  }
}
