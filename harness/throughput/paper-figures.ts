import { BAD_FACTOR, FRIENDLY_FACTOR } from "../../estimators/throughput/accuracy.ts";
import type { Axis, Datum, Figure } from "../report/page/figure.ts";
import { figure } from "./coverage.ts";
import type { DetailedEvaluation, ThroughputResult } from "./evaluate.ts";
import type { FairnessPair } from "./fairness.ts";
import { nameOf } from "./paper-tables.ts";

/** More dots than this only make the page slow. */
const MOST_DOTS = 1500;
const REAL: Axis = { label: "Real throughput (Mb/s)", scale: "log" };
const rounded = (value: number): number => Number(figure(value));

export const fairnessFigure = (pairs: readonly FairnessPair[]): Figure => ({
  kind: "figure",
  name: "figure-1",
  title: "Throughput ratio against inverse RTT ratio (the paper's Figure 1)",
  caption:
    "Each dot is two NewReno sessions on one bottleneck that loses under 2 %. Both formulas put it on the diagonal.",
  note: `ns-2, ${pairs.length} pairs from ${new Set(pairs.map(({ scenario }) => scenario)).size} scenarios`,
  data: pairs.map((pair) => ({ ...pair })),
  x: { label: "RTT of j / RTT of i", scale: "log" },
  y: { label: "Throughput of i / throughput of j", scale: "log" },
  layers: [{ mark: "dots", x: "inverseRttRatio", y: "throughputRatio" }],
  diagonal: true,
  aspect: 0.55,
});

/** Figures 2 to 5: the two formulas and the default on its fullest features, a dot a session. */
export function scatterFigures({ results, predictionsBps, test }: DetailedEvaluation): Figure[] {
  const step = Math.ceil(test.length / MOST_DOTS);
  const shown = [...test.keys()].filter((row) => row % step === 0);
  const points = [0, 1, results.length - 1].flatMap((at) =>
    shown.map((row) => ({
      model: nameOf(results[at]!.method),
      real: test[row]!.throughputBps / 1e6,
      predicted: predictionsBps[at]![row]! / 1e6,
    })),
  );
  type Point = (typeof points)[number];
  const scatter = (number: number, title: string, caption: string, y: Axis, of: (point: Point) => Datum): Figure => ({
    kind: "figure",
    name: `figure-${number}`,
    title: `${title} (the paper's Figure ${number})`,
    caption,
    note: `${shown.length} of ${test.length} test sessions`,
    data: points.map((point) => ({ model: point.model, real_mbps: rounded(point.real), ...of(point) })),
    x: REAL,
    y: { scale: "log", ...y },
    layers: [
      { mark: "dots", x: "real_mbps", y: Object.keys(of(points[0]!))[0]!, ...(number === 5 && { color: "area" }) },
    ],
    diagonal: y.guides === undefined,
    panels: "model",
    aspect: 1,
  });
  const absolute = ({ predicted, real }: Point): number => Math.max(predicted / real, real / predicted);
  const areaOf = (point: Point): string => {
    if (absolute(point) <= BAD_FACTOR) return absolute(point) <= FRIENDLY_FACTOR ? "good" : "in between";
    return point.predicted > point.real ? "overestimate" : "underestimate";
  };
  const predicted = { label: "Predicted (Mb/s)" };
  const friendly = `Dashed lines bound the TCP-friendly range, a factor of ${FRIENDLY_FACTOR}.`;
  return [
    scatter(2, "Predicted against real throughput", "An exact model lies on the diagonal.", predicted, (point) => ({
      predicted_mbps: rounded(point.predicted),
    })),
    scatter(
      3,
      "Ratio of predicted to real throughput",
      friendly,
      { label: "Ratio", guides: [1 / FRIENDLY_FACTOR, FRIENDLY_FACTOR] },
      (point) => ({ ratio: rounded(point.predicted / point.real) }),
    ),
    scatter(4, "Absolute ratio", friendly, { label: "Absolute ratio", guides: [FRIENDLY_FACTOR] }, (point) => ({
      absolute_ratio: rounded(absolute(point)),
    })),
    scatter(
      5,
      "Good predictions, underestimates and overestimates",
      `Good is within a factor of ${FRIENDLY_FACTOR}, and bad beyond one of ${BAD_FACTOR}.`,
      predicted,
      (point) => ({ predicted_mbps: rounded(point.predicted), area: areaOf(point) }),
    ),
  ];
}

/** Figures 7 and 8: every method on every feature set. */
export function summaryFigures({ results, testSessions }: DetailedEvaluation): Figure[] {
  const summary = (number: number, title: string, label: string, of: (result: ThroughputResult) => number): Figure => ({
    kind: "figure",
    name: `figure-${number}`,
    title: `${title} (the paper's Figure ${number})`,
    caption: "By method and feature set. Lower is better, and the scale is logarithmic.",
    note: `${testSessions} test sessions`,
    data: results.map((result) => ({
      method: nameOf(result.method),
      features: result.features ?? "formula",
      value: of(result),
    })),
    x: { label, scale: "log" },
    y: { label: "Method", scale: "band" },
    layers: [{ mark: "large-dots", x: "value", y: "method", color: "features" }],
    aspect: 0.35,
  });
  return [
    summary(7, "Mean square error", "MSE ((Mb/s)²)", ({ mse }) => mse),
    summary(8, "Largest absolute ratio", "Largest absolute ratio", ({ absoluteRatio }) => absoluteRatio.max),
  ];
}
