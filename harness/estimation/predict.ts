import { z } from "zod";
import { type Column, findExtrapolation, type Input } from "../../estimators/regression/encoding.ts";
import { type Pipeline, predictPipeline } from "../../estimators/regression/pipeline.ts";
import { InputError } from "../records/input-error.ts";
import { numberColumn, textColumn } from "../tables/columns.ts";
import { cellError, columnKey, rowPlace, type Table } from "../tables/table.ts";
import { type ModelFile, parseModelFile, readModelFile } from "./load-model.ts";
import { pipelineSchema } from "./model-schema.ts";
import { blaming, readSource, type Source } from "./source.ts";

export interface PredictOptions {
  /** Also give each row's 90 % interval. */
  readonly interval?: boolean | undefined;
}

export interface PredictedTable {
  /** The input. */
  readonly table: Table;
  readonly prediction: Float64Array;
  readonly low?: Float64Array | undefined;
  readonly high?: Float64Array | undefined;
  /** Such as rows that lie outside the training data. */
  readonly notes: readonly string[];
}

const pipelineIn = (file: ModelFile): Pipeline =>
  parseModelFile(file, "regression", z.object({ pipeline: pipelineSchema })).pipeline;

/** Reads a model that `fit` saved. */
export const loadModel = (path: string): Pipeline => pipelineIn(readModelFile(path));

function readInput(table: Table, input: Input): Column {
  if (!("labels" in input)) return numberColumn(table, input.name, { positive: input.log });
  const labels = textColumn(table, input.name);
  const unknown = labels.findIndex((label) => !input.labels.includes(label));
  if (unknown >= 0)
    throw cellError(table, unknown, input.name, `a label that the model learnt (${input.labels.join(", ")})`);
  return labels;
}

async function applyPipeline(
  pipeline: Pipeline,
  source: Source,
  { interval = false }: PredictOptions,
): Promise<PredictedTable> {
  const { inputs, target } = pipeline;
  const { table, notes } = await readSource(
    source,
    inputs.map(({ name }) => name),
  );
  const columns = Object.fromEntries(inputs.map((input) => [input.name, readInput(table, input)]));
  if (target.offset !== undefined)
    columns[target.offset] = numberColumn(table, target.offset, { positive: target.log });
  const { value, low, high } = blaming(table.source, () =>
    predictPipeline(pipeline, columns, { ownVariance: interval }),
  );
  const outside = findExtrapolation(inputs, columns).map(
    ({ input, rows }) =>
      `${rowPlace(table, rows[0]!)}: ${input.name} is outside the training range, ${input.least} to ${input.most}` +
      `${rows.length > 1 ? `, here and in ${rows.length - 1} more rows` : ""}.`,
  );
  return { table, prediction: value, low, high, notes: [...notes, ...outside] };
}

async function applyFile(file: ModelFile, source: Source, options: PredictOptions): Promise<PredictedTable> {
  if (file.kind !== "throughput") return applyPipeline(pipelineIn(file), source, options);
  const { throughputModelIn } = await import("../throughput/model-file.ts");
  const { predictThroughputTable } = await import("../throughput/predict-table.ts");
  return predictThroughputTable(throughputModelIn(file), source);
}

/** Applies a model, or the file of one, to each row of a table or a run. */
export async function predict(
  model: string | Pipeline,
  source: Source,
  options: PredictOptions = {},
): Promise<PredictedTable> {
  const predicted = await (typeof model === "string"
    ? applyFile(readModelFile(model), source, options)
    : applyPipeline(model, source, options));
  if (!options.interval) return { ...predicted, low: undefined, high: undefined };
  if (!predicted.low) throw new InputError("This model has no intervals. Fit it again with --interval.");
  return predicted;
}

/** The input's columns, then `prediction` and any `prediction_low` and `prediction_high`. */
export function withPredictions({ table, prediction, low, high }: PredictedTable): Table {
  const added = Object.entries(
    low && high ? { prediction, prediction_low: low, prediction_high: high } : { prediction },
  );
  // The output of one prediction may be the input of the next.
  const taken = new Set([...added.map(([name]) => name), ...table.columns].map(columnKey));
  const columns = table.columns.map((name) => {
    if (!added.some(([each]) => columnKey(each) === columnKey(name))) return name;
    let renamed = name;
    while (taken.has(columnKey(renamed))) renamed = `earlier_${renamed}`;
    return renamed;
  });
  const rows = table.rows.map((cells, row) => [...cells, ...added.map(([, values]) => values[row])]);
  return { source: table.source, columns: [...columns, ...added.map(([name]) => name)], rows };
}
