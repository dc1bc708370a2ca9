import type { Progress, RunEvent, RunListener } from "../records/events.ts";
import { formatDuration, plainText, printNote } from "./print.ts";

const LOG_INTERVAL_MS = 10_000;

export function formatProgress({ total, valid, invalid, secondsLeft }: Progress): string {
  const left = valid + invalid < total ? `, about ${formatDuration(secondsLeft)} left` : "";
  return `${valid}/${total} cells${invalid > 0 ? `, ${invalid} invalid` : ""}${left}`;
}

function noteOf(event: RunEvent): string | undefined {
  if (event.type === "notice") return event.message;
  if (event.type === "link-opened") {
    const { link, emulator, hosts, lanes } = event.record;
    return `Link ${link}: ${emulator.driver} emulator, ${hosts[0]?.mpi}, ${lanes} lane${lanes === 1 ? "" : "s"}.`;
  }
  if (event.type !== "attempt-finished" || event.attempt.verdict.valid) return undefined;
  const { cell, attempt, verdict } = event.attempt;
  return `${cell}, attempt ${attempt}, is invalid: ${verdict.faults.map(({ message }) => message).join("; ")}`;
}

/** On a terminal, a live line that counts down; in a log, a line every ten seconds. */
function liveLine(): { show(text: string): void; clear(): void } {
  const { stderr } = process;
  let loggedMs = -Infinity;
  return {
    clear() {
      if (stderr.isTTY) stderr.write("\r\x1b[K");
    },
    show(text) {
      if (stderr.isTTY) return void stderr.write(`\r${plainText(text).slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
      if (performance.now() - loggedMs < LOG_INTERVAL_MS) return;
      loggedMs = performance.now();
      printNote(text);
    },
  };
}

/** Shows a run's events on standard error. */
export function showProgress(): RunListener {
  const line = liveLine();
  const running = new Set<string>();
  let latest: { progress: Progress; atMs: number } | undefined;
  let ticker: NodeJS.Timeout | undefined;
  const draw = (): void => {
    if (!latest || running.size === 0) return;
    const secondsLeft = Math.max(1, latest.progress.secondsLeft - (performance.now() - latest.atMs) / 1000);
    line.show(
      `${formatProgress({ ...latest.progress, secondsLeft })}; measuring ${running.size === 1 ? [...running][0] : running.size}`,
    );
  };
  return (event) => {
    if ("progress" in event) latest = { progress: event.progress, atMs: performance.now() };
    if (event.type === "cell-started") running.add(event.cell.id);
    if (event.type === "attempt-finished") running.delete(event.attempt.cell);
    const note = noteOf(event);
    if (note || event.type === "run-finished") line.clear();
    if (note) printNote(note);
    if (event.type === "run-finished") clearInterval(ticker);
    if (event.type === "run-started") ticker = setInterval(draw, 500).unref();
  };
}
