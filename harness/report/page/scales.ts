import type { ScaleOptions } from "@observablehq/plot";
import { extent } from "../../../estimators/linalg/statistics.ts";
import { distinct, type Axis, type Datum } from "./figure.ts";

export interface Scale {
  readonly options: ScaleOptions;
  readonly ticks: readonly (number | string)[] | number;
  readonly format: (tick: number | string) => string;
}

const plainTick = (tick: number | string): string =>
  typeof tick === "number" ? String(Number(tick.toPrecision(12))).replace("-", "−") : tick;

function powerTick(tick: number | string): string {
  const exponent = Math.log10(Number(tick));
  if (Math.abs(exponent - Math.round(exponent)) > 1e-9 || !Number.isFinite(exponent)) return plainTick(tick);
  return `10${String(Math.round(exponent)).replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"["0123456789-".indexOf(digit)]!)}`;
}

const FINE_STEPS = [
  [1, 1.5, 2, 3, 5, 7],
  [1, 2, 5],
  [1, 3],
];

function logTicks(least: number, most: number, room: number): number[] {
  const first = Math.floor(Math.log10(least));
  const powers = Array.from({ length: Math.ceil(Math.log10(most)) - first + 1 }, (_, step) => first + step);
  const within = (steps: readonly number[], stride = 1): number[] =>
    powers
      .filter((power) => power % stride === 0)
      .flatMap((power) => steps.map((step) => Number(`${step}e${power}`)))
      .filter((tick) => tick >= least && tick <= most);
  const fine = FINE_STEPS.map((steps) => within(steps));
  return fine.find((ticks) => ticks.length <= room) ?? within([1], Math.ceil(within([1]).length / room) || 1);
}

/** Lays an axis over its values, with at most about `room` ticks. */
export function scaleOf(axis: Axis, values: readonly Datum[string][], room: number): Scale {
  if (axis.scale === "band") {
    const domain = distinct(values) as string[];
    return { options: { type: "band", domain, padding: 0.25 }, ticks: domain, format: plainTick };
  }
  const numbers = [...values, ...(axis.guides ?? [])].filter((value) => Number.isFinite(value)) as number[];
  const { least, most } = extent(axis.domain ?? (numbers.length > 0 ? numbers : [0, 1]));
  if (axis.scale !== "log" || most <= 0) {
    const domain = least < most ? [least, most] : [least - 1, most + 1];
    return { options: { type: "linear", domain, inset: 4 }, ticks: axis.ticks ?? room, format: plainTick };
  }
  const positive = least > 0 ? least : extent([most, ...numbers.filter((value) => value > 0)]).least;
  const margin = axis.domain ? 1 : most < 2 * positive ? 1.5 : 1.1;
  const ticks = axis.ticks ?? [...(least > 0 ? [] : [0]), ...logTicks(positive / margin, most * margin, room)];
  const options: ScaleOptions =
    least > 0
      ? { type: "log", domain: [least / margin, most * margin], inset: 4 }
      : { type: "symlog", constant: positive / 4, domain: [least, most * margin], inset: 4 };
  const extreme = ticks.some((tick) => tick >= 1e5 || (tick > 0 && tick < 1e-3));
  const decades = ticks.every((tick) => tick === 0 || powerTick(tick) !== plainTick(tick));
  return { options, ticks, format: extreme && decades ? powerTick : plainTick };
}
