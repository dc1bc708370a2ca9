import { median, extent } from "../../../estimators/linalg/statistics.ts";
import type { Target } from "../../estimation/evaluation.ts";
import type { RepeatRow } from "../../store/rows.ts";
import { ascending, fixed, rounded, span } from "../wording.ts";
import { bestMethod, pooledError, TARGET_WORDS, type Estimates } from "./estimates.ts";
import { bandsOf, type Subject } from "./subject.ts";

const duration = (seconds: number): string => (seconds < 1 ? `${rounded(1000 * seconds)} ms` : `${rounded(seconds)} s`);

function medianTime(repeats: readonly RepeatRow[]): string {
  const middle = median(repeats.map((row) => row.seconds));
  // A censored call above the median stays above it, however long it would have run.
  return `${repeats.some((row) => row.censored && row.seconds <= middle) ? "at least " : ""}${duration(middle)}`;
}

export function timeFinding({ repeats }: Subject): string {
  if (repeats.length === 0) return "";
  const seconds = repeats.map((row) => row.seconds);
  if (repeats.some((row) => row.time_kind !== "call")) {
    return `The times are a benchmark's loop means, ${span(seconds, duration)}. Each is half a round trip plus the time to send the message.`;
  }
  const { labels, labelOf } = bandsOf(ascending(repeats.map((row) => row.loss_percent)), "% loss");
  const medianAt = (label: string): string =>
    `${medianTime(repeats.filter((row) => labelOf(row.loss_percent) === label))} at ${label}`;
  const medians = labels.length > 1 ? `${medianAt(labels[0]!)} and ${medianAt(labels.at(-1)!)}` : medianTime(repeats);
  const slowest = repeats[seconds.indexOf(extent(seconds).most)]!;
  return `The median call took ${medians}; the slowest took ${slowest.censored ? "at least " : ""}${duration(slowest.seconds)}.`;
}

export function estimateFinding({ shown, byCells }: Estimates, target: Target): string {
  const { name, errorUnit, decimals } = TARGET_WORDS[target];
  const method = bestMethod(shown, target);
  const error = (evaluation = shown, by: typeof method | "mean" = method): string =>
    fixed(pooledError(evaluation, target, by), decimals);
  const unseen =
    byCells && byCells !== shown
      ? ` On connections that training never saw, it is ${error(byCells)} against ${error(byCells, "mean")}.`
      : "";
  return (
    `From one call's time${shown.features.length > 1 ? " and its settings" : ""}, ${method.toUpperCase()} estimates ${name} best, with an RMS error of ${error()} ${errorUnit}, ` +
    `against ${error(shown, "mean")} for always guessing the mean.${unseen}`
  );
}

export function fusionFinding({ shown, targets }: Estimates): string {
  const deltas = shown.results.flatMap(({ target, delta }) => (delta && targets.includes(target) ? [delta] : []));
  const [better, worse] = [deltas.filter(({ low }) => low > 0).length, deltas.filter(({ high }) => high < 0).length];
  return `By its 90 % interval, a fuser beat the best single method in ${better} of ${deltas.length} cases and did worse in ${worse}.`;
}
