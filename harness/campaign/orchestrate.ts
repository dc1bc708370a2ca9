import type { Cell } from "../records/cell.ts";
import type { Progress, RunEvent, RunListener, RunState } from "../records/events.ts";
import { cellResults, type Run } from "../store/read-run.ts";
import { Dispatcher } from "./dispatcher.ts";
import { ProgressMeter } from "./progress.ts";
import type { Testbed } from "./testbed.ts";

export interface Orchestration {
  /** Its cells are measured in the manifest's order; those with a valid attempt are done. */
  readonly run: Pick<Run, "manifest" | "attempts">;
  /** Called only if there is something to measure. The orchestrator disposes of the testbed. */
  readonly openTestbed: (cells: readonly Cell[], signal: AbortSignal) => Promise<Testbed>;
  /** For the time left, until the testbed is open. */
  readonly plannedLanes?: number;
  /** Called in order, and synchronously: put the store first. One that throws stops the run. */
  readonly listeners: readonly RunListener[];
  /** Asked before each attempt. Once it says yes, the running cells finish and no more start. */
  readonly shouldPause?: ((next: Cell) => boolean) | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Outcome {
  readonly state: Exclude<RunState, "failed">;
  readonly progress: Progress;
}

/** Measures, judges and retries every cell that lacks a valid attempt. Throws if the run can't go on. */
export async function orchestrate(options: Orchestration): Promise<Outcome> {
  const { run, listeners, shouldPause, signal } = options;
  const emit = (event: RunEvent): void => listeners.forEach((listener) => listener(event));
  const jobs = cellResults(run).flatMap(({ cell, attempts, valid }) => {
    const attempt = (attempts.at(-1)?.attempt ?? 0) + 1;
    return valid ? [] : [{ cell, attempt, firstAttempt: attempt }];
  });
  const cells = jobs.map(({ cell }) => cell);
  const meter = new ProgressMeter(run.manifest.cells.length, cells, options.plannedLanes ?? 1);
  const dispatcher = new Dispatcher(jobs, { meter, emit, shouldPause, signal });
  emit({ type: "run-started", name: run.manifest.name, progress: meter.read() });

  let state: Outcome["state"];
  try {
    if (cells.length > 0) {
      await using testbed = await options.openTestbed(cells, dispatcher.signal);
      for (const record of testbed.links) emit({ type: "link-opened", record });
      await dispatcher.drain(testbed);
    }
    state = dispatcher.paused ? "paused" : "complete";
  } catch (thrown) {
    const error = unsuppressed(thrown);
    // A link that could not be restored is a failure, even after Ctrl-C.
    if (error !== thrown || !signal?.aborted) {
      emit({ type: "run-finished", state: "failed", progress: meter.read(), error: error.message });
      throw error;
    }
    state = "interrupted";
  }
  const outcome = { state, progress: meter.read() };
  emit({ type: "run-finished", ...outcome });
  return outcome;
}

/** When tidying up after an error fails too, `await using` wraps both in an error that names neither. */
function unsuppressed(thrown: unknown): Error {
  if ((thrown as Error).name !== "SuppressedError") return thrown as Error;
  const { suppressed, error } = thrown as SuppressedError;
  return new Error(`${unsuppressed(suppressed).message}\nThen, while tidying up: ${unsuppressed(error).message}`);
}
