import { extent, mean } from "../../../estimators/linalg/statistics.ts";
import { PAPER_METHODS, type PaperMethod } from "../../../estimators/validation/compare-methods.ts";
import type { Evaluation, Target } from "../../estimation/evaluation.ts";
import type { Axis, Figure } from "../page/figure.ts";
import { counted, span } from "../wording.ts";
import { bestMethod, isHighLoss, TARGET_WORDS } from "./estimates.ts";
import { bandsOf, groupedBy, MOST_GRID_VALUES, thinned, thinningNote, type Subject } from "./subject.ts";

function estimateRows({ heldOut }: Evaluation, target: Target, method: PaperMethod) {
  return heldOut.flatMap(({ distribution, seconds, actual, predicted }) =>
    Array.from(predicted[target][method], (estimate, row) => ({
      distribution,
      index: row + 1,
      rtt_ms: actual.rtt[row]!,
      loss_percent: actual.loss[row]!,
      seconds: seconds[row]!,
      estimate: Number(estimate.toPrecision(5)),
    })),
  );
}

const lossRates = ({ heldOut }: Evaluation): number[] => heldOut.flatMap(({ actual }) => [...new Set(actual.loss)]);

/** A few wild estimates would flatten the rest, so the axis ends near the truth's range, and the caption counts them. */
function targetAxis(target: Target, rows: ReturnType<typeof estimateRows>): { y: Axis; cutOff: string } {
  const { title, unit, column } = TARGET_WORDS[target];
  const { least, most } = extent(rows.map((row) => row[column]));
  const domain = [least - 0.08 * (most - least), most + 0.2 * (most - least)] as const;
  const beyond = rows.filter(({ estimate }) => estimate < domain[0] || estimate > domain[1]).length;
  const cutOff = beyond > 0 ? ` Beyond the axis: ${counted(beyond, "estimate")}.` : "";
  return { y: { label: `${title} (${unit})`, domain }, cutOff };
}

/** Each estimator's and fuser's trace against the truth. */
export function traceFigure(subject: Subject, evaluation: Evaluation, target: Target): Figure {
  const { name, title, column } = TARGET_WORDS[target];
  const { labels, labelOf } = bandsOf(lossRates(evaluation), "% loss");
  const data = PAPER_METHODS.flatMap((method) =>
    thinned(estimateRows(evaluation, target, method), subject).map((row) => ({
      method: method.toUpperCase(),
      ...row,
      loss: labelOf(row.loss_percent),
    })),
  );
  const { y, cutOff } = targetAxis(target, data);
  return {
    kind: "figure",
    name: `${target}-estimates`,
    title: `${title} estimates of each method against the truth`,
    caption: `A dot is the estimate from one held-out call. The index runs through the loss rates, and through the RTTs within each.${cutOff}${thinningNote(subject)}`,
    note: subject.note,
    data,
    x: { label: "Index (repeats)" },
    y,
    colorOrder: labels,
    panelRows: "method",
    panels: "distribution",
    aspect: evaluation.heldOut.length > 2 ? 0.55 : 0.25,
    layers: [
      { mark: "dots", x: "index", y: "estimate", color: "loss" },
      { mark: "line", x: "index", y: column, label: `true ${name}` },
    ],
  };
}

/** The best method's regression on execution time, apart for low and high loss. */
export function regressionFigure(subject: Subject, evaluation: Evaluation, target: Target): Figure {
  const { name, title, column } = TARGET_WORDS[target];
  const method = bestMethod(evaluation, target);
  const levels = new Map(
    [...groupedBy(lossRates(evaluation), isHighLoss)].map(([high, rates]) => [
      high,
      `${span(rates).replace(" to ", "–")} % loss`,
    ]),
  );
  const data = thinned(estimateRows(evaluation, target, method), subject).map((row) => ({
    loss: levels.get(isHighLoss(row.loss_percent)),
    ...row,
    series: `${method.toUpperCase()} estimate`,
  }));
  const { y, cutOff } = targetAxis(target, data);
  return {
    kind: "figure",
    name: `${target}-regression`,
    title: `${title} as a regression on execution time${levels.size > 1 ? ", at low and at high loss" : ""}`,
    caption:
      `${method.toUpperCase()} has the lowest error over the run. It was trained on all loss rates together, and each fold's model ` +
      `draws its own curve. Where one time goes with many values of ${name}, no function of the time can tell them apart.${cutOff}${thinningNote(subject)}`,
    note: subject.note,
    data,
    x: { label: "MPI_Sendrecv time (s)", scale: "log" },
    y,
    panelRows: "loss",
    panels: "distribution",
    aspect: 0.9,
    layers: [
      { mark: "dots", x: "seconds", y: column, faint: true, label: `true ${name}` },
      { mark: "dots", x: "seconds", y: "estimate", color: "series" },
    ],
  };
}

/** How the loss estimate climbs with RTT while the loss rate stays the same. */
export function bleedFigure(subject: Subject, evaluation: Evaluation): Figure {
  const method = bestMethod(evaluation, "loss");
  const rows = estimateRows(evaluation, "loss", method);
  const lossBands = bandsOf(lossRates(evaluation), "% loss");
  const rtts = rows.map((row) => row.rtt_ms);
  const rttGroup = new Set(rtts).size > MOST_GRID_VALUES ? bandsOf(rtts, "ms").labelOf : String;
  const data = [
    ...groupedBy(rows, (row) => `${row.distribution}\n${lossBands.labelOf(row.loss_percent)}`).values(),
  ].flatMap((curve) =>
    [...groupedBy(curve, (row) => rttGroup(row.rtt_ms)).values()]
      .map((each) => ({
        distribution: each[0]!.distribution,
        loss: lossBands.labelOf(each[0]!.loss_percent),
        rtt_ms: mean(each.map((row) => row.rtt_ms)),
        loss_percent: mean(curve.map((row) => row.loss_percent)),
        mean_estimate: mean(each.map((row) => row.estimate)),
      }))
      .sort((a, b) => a.rtt_ms - b.rtt_ms),
  );
  return {
    kind: "figure",
    name: "rtt-bleed",
    title: "RTT bleeding into the loss estimates",
    caption: `Solid lines are the mean of ${method.toUpperCase()}'s held-out estimates at one loss rate, and dashed lines that rate. A solid line that climbs is RTT read as loss.`,
    note: subject.note,
    data,
    x: { label: "RTT (ms)" },
    y: { label: "Estimated loss rate (%)" },
    panels: "distribution",
    colorOrder: lossBands.labels,
    aspect: 1.1,
    layers: [
      { mark: "line", x: "rtt_ms", y: "mean_estimate", color: "loss" },
      { mark: "dashed-line", x: "rtt_ms", y: "loss_percent", color: "loss" },
    ],
  };
}
