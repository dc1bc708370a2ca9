import { cellResults, type CellResult, type Run } from "./read-run.ts";
import { appliedSetting, inPaperOrder, measuredOf, timesOf, type Measured, type Setting } from "./rows.ts";

/** One cell, valid or not, under the names of the exported columns. Censored times count at their lower bounds. */
export interface CellRow extends Setting, Measured {
  readonly state: "valid" | "invalid" | "unmeasured";
  readonly attempts: number;
  /** Calls that started, whether or not they ended. */
  readonly repeats: number;
  readonly censored_repeats: number;
  /** Calls that the budget left no time for. */
  readonly unstarted_repeats: number;
  readonly min_seconds: number | undefined;
  readonly median_seconds: number | undefined;
  readonly mean_seconds: number | undefined;
  readonly max_seconds: number | undefined;
  readonly workload: string;
  readonly replicate: number;
  readonly cell: string;
  readonly link: string | undefined;
  readonly started_at: string | undefined;
  /** Why an invalid cell's last attempt was rejected. */
  readonly faults: string | undefined;
}

function cellRow({ cell, attempts, valid }: CellResult): CellRow {
  const attempt = valid ?? attempts.at(-1);
  const times = valid ? timesOf(valid.observation) : [];
  const seconds = times.map((each) => each.seconds).sort((a, b) => a - b);
  const count = seconds.length;
  const average = (values: readonly number[]): number | undefined =>
    count === 0 ? undefined : Number((values.reduce((sum, value) => sum + value, 0) / values.length).toPrecision(12));
  return {
    ...appliedSetting(cell, attempt?.observation),
    ...measuredOf(cell, attempt?.observation),
    state: valid ? "valid" : attempt ? "invalid" : "unmeasured",
    attempts: attempts.length,
    repeats: count,
    censored_repeats: times.filter(({ censored }) => censored).length,
    unstarted_repeats: valid && "repeats" in cell.workload ? cell.workload.repeats - count : 0,
    min_seconds: seconds[0],
    median_seconds: average(seconds.slice((count - 1) >> 1, (count >> 1) + 1)),
    mean_seconds: average(seconds),
    max_seconds: seconds.at(-1),
    workload: cell.workload.kind,
    replicate: cell.replicate,
    cell: cell.id,
    link: attempt?.link,
    started_at: attempt?.startedAt,
    faults: attempt?.verdict.faults.map(({ message }) => message).join("; ") || undefined,
  };
}

export const cellRows = (run: Run): CellRow[] => inPaperOrder(cellResults(run)).map(cellRow);
