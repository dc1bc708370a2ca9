import { BAD_FACTOR, FRIENDLY_FACTOR, type Spread } from "../../estimators/throughput/accuracy.ts";
import { FEATURE_SETS, type FeatureSet } from "../../estimators/throughput/session.ts";
import type { PageTable } from "../report/page/page.ts";
import { figure } from "./coverage.ts";
import type { ThroughputEvaluation, ThroughputResult } from "./evaluate.ts";

const NAMES: Readonly<Record<string, string>> = {
  bagging: "Bagging",
  "extra-trees": "Extra-Trees",
  default: "Default",
};
export const nameOf = (method: string): string => NAMES[method] ?? method.toUpperCase();
export const percent = (share: number): string => `${(100 * share).toFixed(2)} %`;

const FEATURES: Record<FeatureSet, { readonly words: string; readonly tables: readonly [number, number] }> = {
  base: { words: "the PFTK parameters", tables: [2, 3] },
  timeouts: { words: "the PFTK parameters and the timeout loss rate", tables: [5, 6] },
  all: { words: "all variables", tables: [7, 8] },
};

interface Columns {
  readonly names: readonly string[];
  readonly cells: (result: ThroughputResult) => string[];
}

const spread = ({ mean, stdev, min, max }: Spread): string[] => [mean, stdev, min, max].map(figure);
const FIT: Columns = {
  names: ["MSE (10⁻³ (Mb/s)²)", "R²"],
  cells: ({ mse, r2 }) => [figure(1000 * mse), Number.isFinite(r2) ? r2.toFixed(3) : "-"],
};
const RATIOS: Columns = {
  names: ["R avg", "R stdev", "R min", "R max", "AR avg", "AR stdev", "AR min", "AR max", "AR p99", "Unfriendly"],
  cells: ({ ratio, absoluteRatio, unfriendlyShare }) => [
    ...spread(ratio),
    ...spread(absoluteRatio),
    figure(absoluteRatio.p99),
    percent(unfriendlyShare),
  ],
};
const CLASSES: Columns = {
  names: [`Under (R < 1/${BAD_FACTOR})`, "Between", `Over (R > ${BAD_FACTOR})`],
  cells: ({ underShare, overShare }) => [underShare, 1 - underShare - overShare, overShare].map(percent),
};

export const RATIO_LEGEND = `R is predicted over real throughput, and AR the larger of R and 1/R. Unfriendly: AR above ${FRIENDLY_FACTOR}.`;

/** The paper's Tables 1 to 8, with our default as one more row. Those whose columns the data lack are left out. */
export function paperTables({ results, testSessions }: ThroughputEvaluation): PageTable[] {
  const table = (number: number, title: string, set: FeatureSet | null, ...columns: Columns[]): PageTable => ({
    kind: "table",
    name: `table-${number}`,
    title: `${title} (the paper's Table ${number})`,
    caption: `On ${testSessions} test sessions. ${RATIO_LEGEND}`,
    columns: ["Method", ...columns.flatMap(({ names }) => names)],
    rows: results
      .filter(({ features }) => features === null || features === set)
      .map((result) => [nameOf(result.method), ...columns.flatMap(({ cells }) => cells(result))]),
  });
  const learnt = FEATURE_SETS.filter((set) => results.some(({ features }) => features === set)).flatMap((set) => {
    const { words, tables } = FEATURES[set];
    return [table(tables[0], `Fit, from ${words}`, set, FIT), table(tables[1], `Ratios, from ${words}`, set, RATIOS)];
  });
  return [
    table(1, "Accuracy of the formulas", null, FIT, RATIOS),
    table(4, "Kinds of prediction by the formulas", null, CLASSES),
    ...learnt,
  ].sort((a, b) => a.name.localeCompare(b.name));
}

/** The paper's claims and ours, as these data bear them out or not. */
export function findingsOf({ results }: ThroughputEvaluation): string[] {
  const share = (method: string, set: FeatureSet | null): string =>
    percent(results.find((result) => result.method === method && result.features === set)!.unfriendlyShare);
  const sets = FEATURE_SETS.filter((set) => results.some(({ features }) => features === set));
  return [
    `Unfriendly predictions: ${share("sqrt", null)} of SQRT's and ${share("pftk", null)} of PFTK's.`,
    ...sets.map(
      (set) =>
        `From ${FEATURES[set].words}: ${share("extra-trees", set)} of the paper's Extra-Trees' and ${share("default", set)} of the default's.`,
    ),
  ];
}
