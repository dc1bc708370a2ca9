import { type AlgorithmModel, predictPath } from "../../estimators/throughput/algorithm-model.ts";
import { pftkBps } from "../../estimators/throughput/formulas.ts";
import { ceilingBps, type Path, sessionOn } from "../../estimators/throughput/session.ts";
import { InputError } from "../records/input-error.ts";
import { quoted } from "../tables/table.ts";
import { chooseAlgorithm } from "./algorithms.ts";
import { figure, outsideData } from "./coverage.ts";
import { SHIPPED_ALGORITHMS, shippedModel, type ThroughputModel } from "./model-file.ts";

/** What is left out is taken from the model's data, and listed under `assumptions`. */
export interface TransferOptions {
  /** By default cubic, or a model's only one. */
  readonly congestionControl?: string | undefined;
  /** Of the slowest link on the path. */
  readonly capacityMbps?: number | undefined;
  readonly mssBytes?: number | undefined;
  /** The smaller of the sender's and the receiver's largest socket buffer. */
  readonly windowBytes?: number | undefined;
  /** From `fitThroughput` or `loadThroughputModel`. By default a shipped one. */
  readonly model?: ThroughputModel | undefined;
}

export interface ThroughputQuery extends TransferOptions {
  readonly rttMs: number;
  /** In the direction of the data. */
  readonly lossPercent: number;
  /** Retransmission timeouts for each 100 packets sent. Estimated if left out. */
  readonly timeoutLossPercent?: number | undefined;
}

export interface ThroughputPrediction {
  /** One connection's payload, with its 90 % interval. */
  readonly throughputMbps: { readonly value: number; readonly low: number; readonly high: number };
  /** What the formula gives under the same limits. */
  readonly pftkMbps: number;
  readonly congestionControl: string | undefined;
  readonly limitedBy: "loss" | "capacity" | "window";
  /** Given or estimated; null for a model that does without it. */
  readonly timeoutLossPercent: number | null;
  readonly assumptions: readonly string[];
  /** Where the question lies outside the model's data, so that neither the value nor the interval has been tested. */
  readonly warnings: readonly string[];
}

const LIMITS = [
  ["rttMs", 1e-4, 1e7],
  ["lossPercent", 0, 100],
  ["timeoutLossPercent", 0, 100],
  ["capacityMbps", 1e-6, 1e9],
  ["mssBytes", 1, 1e6],
  ["windowBytes", 1, 1e15],
] as const;

/** A transfer that reaches this share of its ceiling is held by it, and not by loss. */
const NEAR_CEILING = 0.5;

function checkQuery(query: ThroughputQuery): void {
  for (const [name, least, most] of LIMITS) {
    const value = query[name];
    if (value === undefined && name !== "rttMs" && name !== "lossPercent") continue;
    if (typeof value !== "number" || !(value >= least && value <= most)) {
      throw new InputError(`${name} must be a number from ${least} to ${most}, got ${value}.`);
    }
  }
}

function algorithmFor({ model, congestionControl }: TransferOptions): AlgorithmModel {
  if (model?.algorithms.length === 1 && congestionControl === undefined) return model.algorithms[0]!;
  const name = congestionControl?.toLowerCase() ?? "cubic";
  const chosen = model ?? shippedModel(name);
  if (chosen) return chooseAlgorithm(chosen.algorithms, name);
  throw new InputError(
    `The congestion control must be one of ${SHIPPED_ALGORITHMS.join(", ")}, got ${quoted(name)}. ` +
      "`mpiwan throughput measure` and `throughput fit` make a model of another.",
  );
}

/** A model that learnt with capacities and windows needs them; the widest link that it saw stands in for "no limit". */
export const completePath = ({ covered }: AlgorithmModel, path: Path): Path => ({
  ...path,
  capacityBps: path.capacityBps < Infinity ? path.capacityBps : (covered.capacityBps?.most ?? Infinity),
  windowBytes: path.windowBytes < Infinity ? path.windowBytes : (covered.windowBytes?.median ?? Infinity),
});

function assumptionsOf(query: ThroughputQuery, algorithm: AlgorithmModel, path: Path): string[] {
  const { congestionControl, covered } = algorithm;
  const seconds = covered.durationSeconds?.median;
  const assumptions = [`one connection${seconds ? ` that sends for about ${Math.round(seconds)} s` : ""}`];
  if (congestionControl && query.congestionControl === undefined) assumptions.push(congestionControl);
  if (query.capacityMbps === undefined) {
    const { capacityBps } = path;
    assumptions.push(
      capacityBps < Infinity
        ? `a capacity of ${figure(capacityBps / 1e6)} Mb/s (the most in the model's data)`
        : "ample capacity",
    );
  }
  if (query.windowBytes === undefined) {
    assumptions.push(path.windowBytes < Infinity ? `a window of ${path.windowBytes} bytes` : "an ample window");
  }
  if (query.mssBytes === undefined) assumptions.push(`an MSS of ${path.mssBytes} bytes`);
  if (algorithm.timeouts && query.timeoutLossPercent === undefined) assumptions.push("an estimated timeout loss rate");
  return assumptions;
}

/** What one TCP connection will deliver on a path. It never exceeds the capacity, or the window over the RTT. */
export function predictThroughput(query: ThroughputQuery): ThroughputPrediction {
  checkQuery(query);
  const algorithm = algorithmFor(query);
  const path = completePath(algorithm, {
    rttSeconds: query.rttMs / 1000,
    lossFraction: query.lossPercent / 100,
    mssBytes: query.mssBytes ?? algorithm.covered.mssBytes!.median,
    capacityBps: (query.capacityMbps ?? Infinity) * 1e6,
    windowBytes: query.windowBytes ?? Infinity,
  });
  const { forecast, timeoutFraction } = predictPath(algorithm, path, (query.timeoutLossPercent ?? NaN) / 100);
  const ceiling = ceilingBps(path);
  const mbps = (bps: number): number =>
    path.lossFraction === 1 ? 0 : Math.min(bps / 1e6, query.capacityMbps ?? Infinity);
  const heldByLoss = path.lossFraction > 0 && forecast.value < NEAR_CEILING * ceiling;
  const warnings = outsideData(algorithm, path, forecast.value);
  if (query.congestionControl !== undefined && algorithm.congestionControl === undefined) {
    warnings.push("the model's data do not say which congestion control they had");
  }
  return {
    throughputMbps: { value: mbps(forecast.value), low: mbps(forecast.low), high: mbps(forecast.high) },
    pftkMbps: mbps(Math.min(pftkBps(sessionOn(path)), ceiling)),
    congestionControl: algorithm.congestionControl,
    limitedBy: heldByLoss ? "loss" : ceiling < path.capacityBps ? "window" : "capacity",
    timeoutLossPercent: Number.isNaN(timeoutFraction) ? null : (query.timeoutLossPercent ?? 100 * timeoutFraction),
    assumptions: assumptionsOf(query, algorithm, path),
    warnings,
  };
}
