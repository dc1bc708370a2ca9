import { TIME_KINDS, type ImportedObservation, type ImportedWorkload, type TimeKind } from "../records/imported.ts";
import { booleanColumn, numberColumn, textColumn, type NumberRule } from "../tables/columns.ts";
import { cellError, hasColumn, type Table } from "../tables/table.ts";
import { REPEAT_COLUMNS } from "./export-columns.ts";

/** The times of one connection. */
export interface ImportedCell {
  readonly workload: ImportedWorkload;
  readonly observation: ImportedObservation;
  readonly link?: string | undefined;
}

export const TABLE_COLUMNS = Object.keys(REPEAT_COLUMNS);

const MOST = 1e9;

/** Columns that a table may lack, or leave empty in places. */
function optionalColumns(table: Table) {
  const numbers = (name: string, rule: NumberRule = {}): ((row: number) => number | undefined) => {
    const values =
      hasColumn(table, name) && numberColumn(table, name, { least: 0, most: MOST, optional: true, ...rule });
    return (row) => (values && !Number.isNaN(values[row]) ? values[row] : undefined);
  };
  const labels = (name: string): ((row: number) => string | undefined) => {
    const values = hasColumn(table, name) ? textColumn(table, name, { optional: true }) : [];
    return (row) => values[row] || undefined;
  };
  return { numbers, labels };
}

function workloadReader(table: Table): (row: number) => ImportedWorkload {
  const { numbers, labels } = optionalColumns(table);
  const timeKind = labels("time_kind");
  const readers = Object.entries({
    messageBytes: numbers("message_bytes", { most: 2 ** 31 - 1 }),
    distribution: labels("distribution"),
    rttMs: numbers("rtt_ms"),
    lossPercent: numbers("loss_percent", { most: 100 }),
    lossDirection: labels("loss_direction"),
    rateMbps: numbers("rate_mbps"),
    jitterMs: numbers("jitter_ms"),
    congestionControl: labels("congestion_control"),
  });
  return (row) => {
    const kind = (timeKind(row) ?? "call") as TimeKind;
    if (!TIME_KINDS.includes(kind)) throw cellError(table, row, "time_kind", `one of ${TIME_KINDS.join(", ")}`);
    const workload: Record<string, unknown> = { kind: "imported", timeKind: kind };
    for (const [key, read] of readers) workload[key] = read(row);
    if (!Number.isInteger(workload["messageBytes"] ?? 0))
      throw cellError(table, row, "message_bytes", "a whole number");
    return workload as ImportedWorkload;
  };
}

/** Groups a table's rows into cells. Rows share one if they agree on the link's setting, `cell` and `replicate`. */
export function tableCells(table: Table): ImportedCell[] {
  const { numbers, labels } = optionalColumns(table);
  const seconds = numberColumn(table, "seconds", { least: 0, most: MOST });
  const censored = hasColumn(table, "censored") ? booleanColumn(table, "censored") : [];
  const workloadAt = workloadReader(table);
  const [cell, replicate, link] = [labels("cell"), labels("replicate"), labels("link")];
  const [repeat, rank0, rank1] = [numbers("repeat"), numbers("rank0_seconds"), numbers("rank1_seconds")];
  const [measuredRtt, measuredLoss] = [numbers("measured_rtt_ms"), numbers("measured_loss_percent", { most: 100 })];

  // A repeat's number can come only once on a connection, so its second coming belongs to a second one.
  const groups = new Map<string, { comings: Map<number, number>; connections: number[][] }>();
  for (let row = 0; row < seconds.length; row++) {
    const key = JSON.stringify([Object.values(workloadAt(row)), cell(row), replicate(row), link(row)]);
    const group = groups.get(key) ?? groups.set(key, { comings: new Map(), connections: [] }).get(key)!;
    const number = repeat(row);
    const coming = number === undefined ? 0 : (group.comings.get(number) ?? 0);
    if (number !== undefined) group.comings.set(number, coming + 1);
    (group.connections[coming] ??= []).push(row);
  }

  const timesAt = (row: number): ImportedObservation["repeats"][number] => {
    const [first, second] = [rank0(row), rank1(row)];
    const rankSeconds: [number, number] | undefined =
      first === undefined || second === undefined ? undefined : [first, second];
    return { seconds: seconds[row]!, censored: censored[row] ?? false, rankSeconds };
  };
  return [...groups.values()]
    .flatMap(({ connections }) => connections)
    .map((rows) => ({
      workload: workloadAt(rows[0]!),
      link: link(rows[0]!),
      observation: {
        kind: "imported",
        repeats: rows.sort((a, b) => (repeat(a) ?? 0) - (repeat(b) ?? 0)).map(timesAt),
        measuredRttMs: measuredRtt(rows[0]!),
        measuredLossPercent: measuredLoss(rows[0]!),
      },
    }));
}
