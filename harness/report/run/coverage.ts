import type { CellRow } from "../../store/cell-rows.ts";
import { describeSetting } from "../../store/rows.ts";
import type { Block, PageTable } from "../page/page.ts";
import { counted, rounded } from "../wording.ts";
import type { Subject } from "./subject.ts";

const total = (cells: readonly CellRow[], key: "censored_repeats" | "unstarted_repeats"): number =>
  cells.reduce((sum, cell) => sum + cell[key], 0);

const describeCell = (cell: CellRow): string =>
  describeSetting(cell) + (cell.replicate > 1 ? `, replicate ${cell.replicate}` : "");

export function coverageFinding({ run, cells, repeats }: Subject): string {
  const inState = (state: CellRow["state"]): number => cells.filter((cell) => cell.state === state).length;
  const [censored, unstarted] = [total(cells, "censored_repeats"), total(cells, "unstarted_repeats")];
  const gaps = [
    inState("unmeasured") > 0 && `${counted(inState("unmeasured"), "cell")} not yet measured`,
    inState("invalid") > 0 && `${counted(inState("invalid"), "invalid cell")}`,
    run.damage.length > 0 && `${counted(run.damage.length, "unreadable record")}`,
  ].filter(Boolean);
  return [
    `The run holds ${counted(repeats.length, "repeat")}, and ${inState("valid")} of its ${counted(cells.length, "cell")} are valid.`,
    gaps.length > 0 && `It is incomplete, with ${gaps.join(" and ")}.`,
    censored + unstarted > 0 &&
      `The budget censored ${counted(censored, "call")}, counted here at a lower bound${unstarted > 0 ? `, and left ${unstarted} unstarted` : ""}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Everything that the figures lack or hold only as a bound. */
export function coverageBlocks({ run, cells }: Subject): Block[] {
  const byId = new Map(cells.map((cell) => [cell.cell, cell]));
  const tableOr = (otherwise: string, table: Omit<PageTable, "kind">): Block =>
    table.rows.length > 0 ? { kind: "table", ...table } : otherwise;
  const unmeasured = cells.filter(({ state }) => state === "unmeasured").map((cell) => [describeCell(cell)]);
  return [
    tableOr("No call was censored.", {
      name: "censored-cells",
      title: "Censored cells",
      caption:
        "A call that was still running at the cell's budget counts at the time that it had taken by then. Later calls never started.",
      columns: ["cell", "complete", "censored", "not started", "longest time (s)"],
      rows: cells
        .filter((cell) => cell.censored_repeats + cell.unstarted_repeats > 0)
        .map((cell) => [
          describeCell(cell),
          ...[cell.repeats - cell.censored_repeats, cell.censored_repeats, cell.unstarted_repeats].map(String),
          cell.max_seconds === undefined ? "" : rounded(cell.max_seconds),
        ]),
    }),
    tableOr("No attempt was invalid.", {
      name: "invalid-attempts",
      title: "Invalid attempts",
      caption: "An attempt is rejected for a fault of the testbed, never for its times, and appears in no figure.",
      columns: ["cell", "fault", "outcome", "attempt"],
      rows: run.attempts
        .filter(({ verdict }) => !verdict.valid)
        .map(({ cell, attempt, verdict }) => [
          describeCell(byId.get(cell)!),
          verdict.faults.map(({ message }) => message).join("; "),
          byId.get(cell)!.state === "valid" ? "measured again" : "cell invalid",
          String(attempt),
        ]),
      textColumns: 3,
    }),
    tableOr("Every cell was attempted.", {
      name: "unmeasured-cells",
      title: "Cells not yet measured",
      caption: "The run is in progress, or was stopped.",
      columns: ["cell"],
      rows: unmeasured,
    }),
    ...run.damage.slice(0, 100),
  ];
}
