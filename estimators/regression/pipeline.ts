import { calibrateIntervals, type IntervalBand, intervalAt } from "../validation/intervals.ts";
import { outOfFold } from "../validation/out-of-fold.ts";
import { type Columns, encode, encodeNumbers, fitInput, type Input } from "./encoding.ts";
import { predictVariance } from "./kernel/gpr.ts";
import { DataError } from "./learner.ts";
import type { Method } from "./method.ts";
import { fitModel, learner, type Model, predictModel } from "./model.ts";

export interface PipelineOptions {
  readonly method: Method;
  /** A column of strings is a column of labels. */
  readonly features: readonly string[];
  readonly target: string;
  /** The features, and the target, that are learnt as logarithms. */
  readonly log?: readonly string[];
  /** A column that holds a first guess. The model learns target - offset or, in logs, log(target / offset). */
  readonly offset?: string;
  /** Calibrates 90 % intervals on held-out residuals, at the cost of five more fits. */
  readonly intervals?: boolean;
  /** One number a row. Rows that share one are held out together, for fusers and intervals. */
  readonly groups?: ArrayLike<number>;
  readonly seed?: number;
}

/** A model with all that it takes to apply it to named columns. Plain data. */
export interface Pipeline {
  readonly method: string;
  readonly rows: number;
  readonly inputs: readonly Input[];
  readonly target: { readonly name: string; readonly log: boolean; readonly offset?: string | undefined };
  readonly model: Model;
  readonly intervals?: readonly IntervalBand[] | undefined;
}

export interface Predictions {
  readonly value: Float64Array;
  /** The 90 % interval, if the pipeline has one. */
  readonly low?: Float64Array;
  readonly high?: Float64Array;
}

const INTERVAL_FOLDS = 5;
const NORMAL_95TH_PERCENTILE = 1.6448536269514722;

const offsetsOf = ({ offset, log }: Pipeline["target"], columns: Columns): Float64Array | undefined =>
  offset === undefined ? undefined : encodeNumbers(columns, offset, log);

export function fitPipeline(columns: Columns, options: PipelineOptions): Pipeline {
  const { method, log = [], groups, seed = 1 } = options;
  const inputs = options.features.map((name) => fitInput(columns, name, log.includes(name)));
  const target = { name: options.target, log: log.includes(options.target), offset: options.offset };
  const learnt = encodeNumbers(columns, target.name, target.log);
  offsetsOf(target, columns)?.forEach((offset, row) => (learnt[row]! -= offset));
  const training = { features: encode(inputs, columns), target: learnt, seed, groups };
  const model = fitModel(method, training);
  const intervals = options.intervals
    ? calibrateIntervals(outOfFold(learner, method, training, INTERVAL_FOLDS), learnt)
    : undefined;
  return { method: method.name, rows: learnt.length, inputs, target, model, intervals };
}

/** With `ownVariance`, a Gaussian process that has no calibrated intervals gives those of its predictive variance. */
export function predictPipeline(pipeline: Pipeline, columns: Columns, { ownVariance = false } = {}): Predictions {
  const { inputs, target, model, intervals } = pipeline;
  const features = encode(inputs, columns);
  const learnt = predictModel(model, features);
  const offsets = offsetsOf(target, columns);
  const restore = (shift: (row: number) => number): Float64Array =>
    learnt.map((value, row) => {
      const total = value + shift(row) + (offsets?.[row] ?? 0);
      const restored = target.log ? Math.exp(total) : total;
      if (Number.isFinite(restored)) return restored;
      throw new DataError(`row ${row + 1} is too far outside the training data for a finite ${target.name}`);
    });
  const value = restore(() => 0);
  if (intervals) {
    const band = (row: number): IntervalBand => intervalAt(intervals, learnt[row]!);
    return { value, low: restore((row) => band(row).below), high: restore((row) => band(row).above) };
  }
  if (!ownVariance || model.kind !== "gpr") return { value };
  const margins = predictVariance(model, features).map((variance) => NORMAL_95TH_PERCENTILE * Math.sqrt(variance));
  return { value, low: restore((row) => -margins[row]!), high: restore((row) => margins[row]!) };
}

export type Row = Readonly<Record<string, number | string>>;

function columnsOfRow(row: Row): Columns {
  const columns: Record<string, unknown> = {};
  for (const name in row) columns[name] = [row[name]];
  return columns as Columns;
}

export function predictRow(pipeline: Pipeline, row: Row): { value: number; low?: number; high?: number } {
  const { value, low, high } = predictPipeline(pipeline, columnsOfRow(row));
  return low && high ? { value: value[0]!, low: low[0]!, high: high[0]! } : { value: value[0]! };
}
