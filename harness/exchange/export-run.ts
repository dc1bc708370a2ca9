import { InputError } from "../records/input-error.ts";
import { cellRows } from "../store/cell-rows.ts";
import type { Run } from "../store/read-run.ts";
import { repeatRows, requireRepeats } from "../store/rows.ts";
import type { TableValue } from "../tables/table.ts";
import { formatCsv } from "../tables/write-csv.ts";
import { CELL_COLUMNS, REPEAT_COLUMNS } from "./export-columns.ts";

export interface ExportOptions {
  readonly format?: "csv" | "json" | "parquet" | undefined;
  /** A row for each repeat of the valid cells (the default), or for each cell, valid or not. */
  readonly per?: "repeat" | "cell" | undefined;
}

/** A run as a table: text for CSV and JSON, bytes for Parquet. */
export async function exportRun(run: Run, options: ExportOptions = {}): Promise<string | Uint8Array> {
  const { format = "csv", per = "repeat" } = options;
  if (per === "repeat") requireRepeats(run, "exported per repeat");
  const types = per === "cell" ? CELL_COLUMNS : REPEAT_COLUMNS;
  const columns = Object.keys(types);
  const records: readonly object[] = per === "cell" ? cellRows(run) : repeatRows(run);
  const valueOf = (record: object, name: string): TableValue => (record as Record<string, TableValue>)[name] ?? null;

  if (format === "csv") {
    return formatCsv({ columns, rows: records.map((record) => columns.map((name) => valueOf(record, name))) });
  }
  if (format === "json") {
    const line = (record: object): string =>
      JSON.stringify(Object.fromEntries(columns.map((name) => [name, valueOf(record, name)])));
    return `[\n${records.map(line).join(",\n")}\n]\n`;
  }
  if (format !== "parquet") throw new InputError(`format must be csv, json or parquet, got ${String(format)}.`);
  const { parquetWriteBuffer } = await import("hyparquet-writer");
  const { name, origin, createdAt } = run.manifest;
  const columnData = Object.entries(types).map(([column, type]) => ({
    name: column,
    type,
    data: records.map((record) => valueOf(record, column)),
  }));
  const kvMetadata = [{ key: "mpiwan", value: JSON.stringify({ name, origin, createdAt }) }];
  return new Uint8Array(parquetWriteBuffer({ columnData, kvMetadata }));
}
