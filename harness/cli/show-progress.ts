import type { Progress, RunEvent, RunListener } from "../records/events.ts";
import { formatDuration, plainText, printNote } from "./print.ts";
import type { TaskDisplay, TaskState } from "./task-display.ts";

const LOG_INTERVAL_MS = 10_000;
const CELLS_SHOWN = 4;

export function formatProgress({ total, valid, invalid, secondsLeft }: Progress): string {
  const left = valid + invalid < total && secondsLeft >= 1 ? `, about ${formatDuration(secondsLeft)} left` : "";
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

/** A log gets a line every ten seconds. */
function logTask(read: () => TaskState): TaskDisplay {
  const ticker = setInterval(() => printNote(read().title), LOG_INTERVAL_MS).unref();
  return { note: printNote, end: () => clearInterval(ticker) };
}

/** Shows a run's events: live on a terminal, else as lines on standard error. */
export function showProgress(): RunListener {
  const running = new Set<string>();
  let name = "";
  let latest: { progress: Progress; atMs: number };
  let display: Promise<TaskDisplay> | undefined;

  const read = (): TaskState => {
    const secondsLeft = latest.progress.secondsLeft - (running.size > 0 ? (performance.now() - latest.atMs) / 1000 : 0);
    const cells = [...running].slice(0, CELLS_SHOWN).map((id) => plainText(`measuring ${id}`));
    return {
      title: plainText(`${name}: ${formatProgress({ ...latest.progress, secondsLeft })}`),
      details: running.size > CELLS_SHOWN ? [...cells, `and ${running.size - CELLS_SHOWN} more`] : cells,
    };
  };
  const open = async (): Promise<TaskDisplay> =>
    process.stdout.isTTY && process.stderr.isTTY
      ? (await import("./task-display.ts")).displayTask(read)
      : logTask(read);

  return (event) => {
    if ("progress" in event) latest = { progress: event.progress, atMs: performance.now() };
    if (event.type === "run-started") [name, display] = [event.name, open()];
    // The time left is the cells', so it stands still until the link is open.
    if (event.type === "link-opened") latest.atMs = performance.now();
    if (event.type === "cell-started") running.add(event.cell.id);
    if (event.type === "attempt-finished") running.delete(event.attempt.cell);
    const note = noteOf(event);
    if (note && display) void display.then((shown) => shown.note(plainText(note)));
    else if (note) printNote(note);
    if (event.type !== "run-finished") return;
    running.clear();
    void display?.then((shown) => shown.end());
    display = undefined;
  };
}
