import { FUSERS, PAPER_METHODS } from "../../../estimators/validation/compare-methods.ts";
import type { Evaluation, Target } from "../../estimation/evaluation.ts";
import type { PageCell, PageTable } from "../page/page.ts";
import { fixed } from "../wording.ts";
import { pooledError, TARGET_WORDS, type Estimates } from "./estimates.ts";
import { bandsOf } from "./subject.ts";

const ERROR_COLUMNS = ["mean", ...PAPER_METHODS.map((name) => name.toUpperCase())];
const UNITS = { rtt: "ms", loss: "percentage points" };

/** The baseline's error, and then each method's. */
function errorCells(errors: readonly number[], target: Target): PageCell[] {
  const texts = errors.map((error) => fixed(error, TARGET_WORDS[target].decimals));
  const least = texts[errors.indexOf(Math.min(...errors))];
  return texts.map((text) => (text === least ? { text, bold: true } : text));
}

/** Tables 1 and 2 of Rao et al. */
export function errorTable({ results, baselines, folds }: Evaluation, target: Target): PageTable {
  const { name, decimals } = TARGET_WORDS[target];
  const rows = baselines
    .filter((baseline) => baseline.target === target)
    .map(({ distribution, rmse }) => {
      const scores = results.filter((each) => each.target === target && each.distribution === distribution);
      const deltas = scores.flatMap(({ delta }) =>
        delta
          ? [`${fixed(delta.value, decimals)} [${fixed(delta.low, decimals)}, ${fixed(delta.high, decimals)}]`]
          : [],
      );
      return [distribution, ...errorCells([rmse, ...scores.map((score) => score.rmse)], target), ...deltas];
    });
  return {
    kind: "table",
    name: `${target}-errors`,
    title: `RMS error of ${name} estimates, in ${UNITS[target]}`,
    caption:
      `Nested 5-fold cross-validation over ${folds === "rows" ? "repeats" : "cells"}; the lowest of each row is in bold. ` +
      "Mean always predicts the training mean. Δ is the best single method's error less the fuser's, with a 90 % interval from resampling cells.",
    columns: ["distribution", ...ERROR_COLUMNS, ...FUSERS.map((fuser) => `Δ ${fuser.toUpperCase()}`)],
    rows,
  };
}

/** The same errors over all distributions: by loss rate, and on connections that training never saw. */
export function breakdownTable({ shown, byCells, targets }: Estimates): PageTable {
  const { labels, labelOf } = bandsOf(
    shown.heldOut.flatMap(({ actual }) => [...actual.loss]),
    "% loss",
  );
  const rows = targets.flatMap((target) => {
    const { title, errorUnit } = TARGET_WORDS[target];
    const row = (label: string, evaluation: Evaluation, keep?: (lossPercent: number) => boolean): PageCell[] => [
      `${title} (${errorUnit})`,
      label,
      ...errorCells(
        ["mean" as const, ...PAPER_METHODS].map((method) => pooledError(evaluation, target, method, keep)),
        target,
      ),
    ];
    return [
      ...(labels.length > 1 ? labels : []).map((label) => row(label, shown, (rate) => labelOf(rate) === label)),
      row("all", shown),
      ...(byCells && byCells !== shown ? [row("all, cells held out", byCells)] : []),
    ];
  });
  return {
    kind: "table",
    name: "errors-by-loss",
    title: "RMS errors by loss rate, over all distributions",
    caption:
      "The models were trained on all rates together. With whole cells held out, no repeat of a tested connection is in training.",
    columns: ["target", "repeats", ...ERROR_COLUMNS],
    rows,
    textColumns: 2,
  };
}
