import { predictPath } from "../../estimators/throughput/algorithm-model.ts";
import { type Forecast, predictRegressor } from "../../estimators/throughput/regressor.ts";
import { hasInputs, INPUTS, type Path } from "../../estimators/throughput/session.ts";
import type { Source } from "../estimation/source.ts";
import { rowPlace, type Table } from "../tables/table.ts";
import { chooseAlgorithm, rowsByAlgorithm } from "./algorithms.ts";
import { figure, outsideData } from "./coverage.ts";
import type { ThroughputModel } from "./model-file.ts";
import { completePath } from "./predict.ts";
import { COLUMNS, readThroughputTable, sessionsIn } from "./read-sessions.ts";

export interface PredictedThroughputs {
  readonly table: Table;
  /** In bits a second, with the ends of the 90 % interval. */
  readonly prediction: Float64Array;
  readonly low: Float64Array;
  readonly high: Float64Array;
  readonly notes: readonly string[];
}

/** Applies a model to each row. One that lacks some of the model's features is predicted from its path alone. */
export async function predictThroughputTable(model: ThroughputModel, source: Source): Promise<PredictedThroughputs> {
  const { table, notes } = await readThroughputTable(source);
  const sessions = sessionsIn(table, ["rttSeconds", "lossFraction", "mssBytes"]);
  const forecasts: Forecast[] = [];
  const partial: number[] = [];
  const assumed = new Map<number, string>();
  const outside = new Map<number, string>();

  for (const [name, rows] of rowsByAlgorithm(sessions)) {
    const algorithm = chooseAlgorithm(model.algorithms, name);
    const pathOf = (row: number): Path => completePath(algorithm, sessions[row]!.path);
    const whole = rows.filter((row) => hasInputs(sessions[row]!, model.features));
    const bounded = whole.map((row) => {
      const { capacityBps, windowBytes } = pathOf(row);
      return { ...sessions[row]!, capacityBps, windowBytes };
    });
    if (whole.length > 0)
      predictRegressor(algorithm.ofSession, bounded).forEach((each, at) => (forecasts[whole[at]!] = each));
    for (const row of rows) {
      if (!forecasts[row]) partial.push(row);
      forecasts[row] ??= predictPath(algorithm, pathOf(row), sessions[row]!.timeoutFraction).forecast;
      const { capacityBps } = pathOf(row);
      if (capacityBps < sessions[row]!.capacityBps) {
        assumed.set(row, `no capacity_bps, so ${figure(capacityBps / 1e6)} Mb/s is assumed`);
      }
      const [reason] = outsideData(algorithm, pathOf(row), forecasts[row].value);
      if (reason) outside.set(row, reason);
    }
  }

  const noteOn = (rows: readonly number[], what: (row: number) => string): string[] =>
    rows
      .slice(0, 1)
      .map(
        (row) =>
          `${rowPlace(table, row)}: ${what(row)}${rows.length > 1 ? `; likewise ${rows.length - 1} more rows` : ""}.`,
      );
  const lacking = (row: number): string => {
    const names = INPUTS[model.features].filter((input) => Number.isNaN(sessions[row]![input]));
    return `no ${names.map((input) => COLUMNS[input][0]).join(", ")}, so the prediction rests on the path alone`;
  };
  const ends = (end: keyof Forecast): Float64Array => Float64Array.from(forecasts, (forecast) => forecast[end]);
  return {
    table,
    prediction: ends("value"),
    low: ends("low"),
    high: ends("high"),
    notes: [
      ...notes,
      ...noteOn(partial, lacking),
      ...[assumed, outside].flatMap((reasons) => noteOn([...reasons.keys()], (row) => reasons.get(row)!)),
    ],
  };
}
