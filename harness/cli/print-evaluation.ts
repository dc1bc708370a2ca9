import { FUSERS, PAPER_METHODS } from "../../estimators/validation/compare-methods.ts";
import { type Evaluation, type Score, type Target, TARGETS } from "../estimation/evaluation.ts";
import { formatTable } from "./print.ts";

type Summary = Omit<Evaluation, "heldOut">;

const TITLES = { rtt: "RTT: RMS error, ms", loss: "Loss rate: RMS error, percentage points" };
const HEADINGS = ["mean", ...PAPER_METHODS.map((name) => name.toUpperCase())];

const figure = (target: Target, value: number): string =>
  value.toFixed(target === "rtt" ? 1 : 2).replace(/^-(?=[0.]+$)/, "");

/** For each distribution, the baseline and then each method. */
const scoreRows = ({ results, baselines }: Summary, target: Target): Score<string>[][] =>
  baselines
    .filter((baseline) => baseline.target === target)
    .map((baseline) => [
      baseline,
      ...results.filter((each) => each.target === target && each.distribution === baseline.distribution),
    ]);

function errorTable(summary: Summary, target: Target): string {
  const rows = scoreRows(summary, target).map((scores) => [
    scores[0]!.distribution,
    ...scores.map(({ rmse }) => figure(target, rmse)),
    ...scores.flatMap(({ delta }) =>
      delta ? [`${figure(target, delta.value)} [${figure(target, delta.low)}, ${figure(target, delta.high)}]`] : [],
    ),
  ]);
  return `${TITLES[target]}\n${formatTable([["distribution", ...HEADINGS, ...FUSERS.map((name) => `Δ ${name.toUpperCase()}`)], ...rows])}`;
}

function lossTable(summary: Summary, target: Target): string {
  const rows = scoreRows(summary, target).flatMap((scores) =>
    scores[0]!.byLoss.map(({ lossPercent }, rate) => [
      scores[0]!.distribution,
      String(lossPercent),
      ...scores.map(({ byLoss }) => figure(target, byLoss[rate]!.rmse)),
    ]),
  );
  return `${TITLES[target]}, by loss rate\n${formatTable([["distribution", "loss %", ...HEADINGS], ...rows])}`;
}

export function formatEvaluation(summary: Summary, { byLoss = false }: { readonly byLoss?: boolean } = {}): string {
  const { repeats, cells, censored, features, folds } = summary;
  const heldOut =
    folds === "rows"
      ? "other repeats of a tested cell are in training (--folds cells holds out whole cells)"
      : "the errors are those on connections that training never saw";
  return [
    `${repeats} repeats in ${cells} cells; ${censored} censored, counted at their lower bound. Estimated from ${features.join(", ")}.\n` +
      `5-fold cross-validation over ${folds}: ${heldOut}.`,
    ...TARGETS.map((target) => errorTable(summary, target)),
    ...(byLoss ? TARGETS.map((target) => lossTable(summary, target)) : []),
    "mean: always predicts the training mean. Δ: the best single method's error less the fuser's,\nwith a 90 % interval from resampling cells.",
  ].join("\n\n");
}
