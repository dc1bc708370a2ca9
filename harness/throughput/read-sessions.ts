import { type Example, FEATURE_SETS, type FeatureSet, hasInputs, INPUTS } from "../../estimators/throughput/session.ts";
import type { Source, SourceRows } from "../estimation/source.ts";
import { InputError } from "../records/input-error.ts";
import { isRun } from "../store/run-folder.ts";
import { numberColumn, type NumberRule, textColumn } from "../tables/columns.ts";
import { readTable } from "../tables/read-table.ts";
import { hasColumn, type Table } from "../tables/table.ts";

const SHARE = { least: 0, most: 1 };
const SECONDS = { least: 0, most: 1e7 };
const RTT = { least: 1e-7, most: 1e4 };

/** The column of each of the paper's inputs. */
export const COLUMNS = {
  rttSeconds: ["rtt_s", RTT],
  lossFraction: ["loss_rate", SHARE],
  timeoutFraction: ["timeout_loss_rate", SHARE],
  rtoSeconds: ["rto_s", SECONDS],
  mssBytes: ["mss_bytes", { least: 1, most: 1e6 }],
  packetsPerAck: ["packets_per_ack", { positive: true, most: 1e6 }],
  rttMinSeconds: ["rtt_min_s", SECONDS],
  rttMaxSeconds: ["rtt_max_s", SECONDS],
  rttStdevSeconds: ["rtt_stdev_s", SECONDS],
  durationSeconds: ["duration_s", { ...SECONDS, positive: true }],
} as const satisfies Record<string, readonly [string, NumberRule]>;
type Input = keyof typeof COLUMNS;

/** A throughput table, or the table of a run of bulk transfers. */
export async function readThroughputTable(source: Source): Promise<SourceRows> {
  if (typeof source === "string" ? isRun(source) : "manifest" in source) {
    return (await import("./transfers.ts")).transferTable(source as Exclude<Source, Table>);
  }
  const expected = Object.values(COLUMNS).map(([name]) => name);
  return { table: typeof source === "string" ? readTable(source, expected) : (source as Table), notes: [] };
}

/** NaN for an empty cell, and throughout for a column that is not there. */
const optionalColumn = (table: Table, name: string, rule: NumberRule): Float64Array =>
  hasColumn(table, name)
    ? numberColumn(table, name, { ...rule, optional: true })
    : new Float64Array(table.rows.length).fill(NaN);

const labels = (table: Table, name: string): string[] =>
  hasColumn(table, name) ? textColumn(table, name, { optional: true }) : [];

const or = (value: number, fallback: number): number => (Number.isNaN(value) ? fallback : value);

/** Every row of a table. The `required` inputs must be there; `throughputBps` is NaN unless it is asked for. */
export function sessionsIn(table: Table, required: readonly (Input | "throughputBps")[]): Example[] {
  const read = (input: Input): Float64Array => {
    const [name, rule] = COLUMNS[input];
    return (required.includes(input) ? numberColumn : optionalColumn)(table, name, rule);
  };
  const [rtt, loss, timeouts, rto, mss, perAck, rttMin, rttMax, rttStdev, duration] = (
    Object.keys(COLUMNS) as Input[]
  ).map(read);
  const throughput = required.includes("throughputBps")
    ? numberColumn(table, "throughput_bps", { least: 0, most: 1e15 })
    : undefined;
  const capacity = optionalColumn(table, "capacity_bps", { positive: true });
  const capacityMbps = optionalColumn(table, "capacity_mbps", { positive: true });
  const window = optionalColumn(table, "window_bytes", { positive: true });
  const pathRtt = optionalColumn(table, "path_rtt_s", RTT);
  const pathLoss = optionalColumn(table, "path_loss_rate", SHARE);
  const fastRetransmits = optionalColumn(table, "fast_retransmit_rate", SHARE);
  const [algorithms, topologies] = [labels(table, "congestion_control"), labels(table, "topology")];

  return table.rows.map((_, row) => {
    const [rttSeconds, lossFraction, mssBytes] = [rtt![row]!, loss![row]!, mss![row]!];
    const capacityBps = or(capacity[row]!, or(capacityMbps[row]! * 1e6, Infinity));
    const windowBytes = or(window[row]!, Infinity);
    return {
      rttSeconds,
      lossFraction,
      rtoSeconds: rto![row]!,
      mssBytes,
      packetsPerAck: perAck![row]!,
      windowBytes,
      timeoutFraction: timeouts![row]!,
      rttMinSeconds: rttMin![row]!,
      rttMaxSeconds: rttMax![row]!,
      rttStdevSeconds: rttStdev![row]!,
      durationSeconds: duration![row]!,
      capacityBps,
      throughputBps: throughput?.[row] ?? NaN,
      fastRetransmitFraction: fastRetransmits[row]!,
      path: {
        rttSeconds: or(pathRtt[row]!, rttSeconds),
        lossFraction: or(pathLoss[row]!, lossFraction),
        mssBytes,
        capacityBps,
        windowBytes,
      },
      congestionControl: algorithms[row] || undefined,
      group: topologies[row] || undefined,
    };
  });
}

export interface Examples extends SourceRows {
  readonly examples: readonly Example[];
}

/** The sessions to learn from or to test on. One that delivered nothing has no ratio, and is left out with a note. */
export async function readExamples(source: Source, features: FeatureSet = "base"): Promise<Examples> {
  const { table, notes } = await readThroughputTable(source);
  const all = sessionsIn(table, [...INPUTS[features], "throughputBps"]);
  const examples = all.filter(({ throughputBps }) => throughputBps > 0);
  if (examples.length === 0) throw new InputError(`${table.source}: expected a throughput above 0, got none.`);
  const idle = all.length - examples.length;
  const note = `${table.source}: left out ${idle} of ${all.length} sessions, which delivered nothing.`;
  return { table, examples, notes: idle > 0 ? [...notes, note] : notes };
}

/** The feature sets that every session has, the fullest last. */
export const featureSetsOf = (examples: readonly Example[]): FeatureSet[] =>
  FEATURE_SETS.filter((set) => examples.every((example) => hasInputs(example, set)));
