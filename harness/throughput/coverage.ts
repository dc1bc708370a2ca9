import type { AlgorithmModel } from "../../estimators/throughput/algorithm-model.ts";
import { lossOf } from "../../estimators/throughput/formulas.ts";
import type { Path } from "../../estimators/throughput/session.ts";

/** Three significant digits, without an exponent. */
export const figure = (value: number): string => String(Number(value.toPrecision(3)));

const QUANTITIES = [
  { name: "rttSeconds", label: "an RTT", unit: "ms", scale: 1e3 },
  { name: "lossFraction", label: "a loss", unit: "%", scale: 100 },
  { name: "mssBytes", label: "an MSS", unit: "bytes", scale: 1 },
  { name: "capacityBps", label: "a capacity", unit: "Mb/s", scale: 1e-6 },
] as const;

/** A design's outermost points lie a little inside its range. */
const MARGIN = 1.1;

/** One sentence for each way in which a path lies outside what a model was trained on. */
export function outsideData({ covered }: AlgorithmModel, path: Path, predictedBps: number): string[] {
  const sentences: string[] = [];
  for (const { name, label, unit, scale } of QUANTITIES) {
    const [range, value] = [covered[name], path[name]];
    if (!range || value === Infinity) continue;
    const floored = name === "lossFraction" ? lossOf(path) : value;
    if (floored >= range.least / MARGIN && value <= range.most * MARGIN) continue;
    const shown = (amount: number): string => (scale === 1 ? String(amount) : figure(amount * scale));
    const span = range.least === range.most ? shown(range.most) : `${shown(range.least)} to ${shown(range.most)}`;
    sentences.push(`${label} of ${shown(value)} ${unit} is outside the model's data (${span} ${unit})`);
  }
  const fastest = covered.throughputBps?.most ?? Infinity;
  if (predictedBps > fastest * MARGIN) {
    sentences.push(`this throughput is outside the model's data (at most ${figure(fastest / 1e6)} Mb/s)`);
  }
  return sentences;
}
