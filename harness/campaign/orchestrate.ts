import { setTimeout as sleep } from "node:timers/promises";
import type { Attempt } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import type { Progress, RunEvent, RunListener, RunState } from "../records/events.ts";
import { cellResults, type Run } from "../store/read-run.ts";
import { judge } from "./judge.ts";
import { ProgressMeter } from "./progress.ts";
import type { Lane, Testbed } from "./testbed.ts";

const ATTEMPTS_PER_START = 3;
/** A lane whose jobs fail this often in a row has lost a host for good. */
const FAILURES_TO_GIVE_UP = 8;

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

interface Job {
  readonly cell: Cell;
  readonly attempt: number;
  readonly firstAttempt: number;
}

/** Works through a queue of cells on a testbed's lanes. */
class Dispatcher {
  paused = false;
  private readonly stop = new AbortController();
  readonly signal: AbortSignal;
  private liveLanes = 0;

  constructor(
    /** The next job is the last. */
    private readonly queue: Job[],
    private readonly meter: ProgressMeter,
    private readonly emit: RunListener,
    private readonly options: Orchestration,
  ) {
    this.signal = options.signal ? AbortSignal.any([options.signal, this.stop.signal]) : this.stop.signal;
  }

  async drain(testbed: Testbed): Promise<void> {
    let lanes = testbed.lanes;
    // A lane that gives up hands its cell back, perhaps after the others have run dry.
    while (this.queue.length > 0 && !this.paused) {
      this.liveLanes = this.meter.lanes = lanes.length;
      const working = lanes.map((lane) => this.work(lane, testbed).catch((error: unknown) => this.stop.abort(error)));
      const healthy = await Promise.all(working);
      this.signal.throwIfAborted();
      lanes = lanes.filter((_lane, index) => healthy[index]);
    }
  }

  /** Resolves to whether the lane can still be used. */
  private async work(lane: Lane, testbed: Testbed): Promise<boolean> {
    for (let failures = 0; this.queue.length > 0 && !this.paused;) {
      await lane.admit?.(this.signal);
      this.signal.throwIfAborted();
      const next = this.queue.at(-1);
      if (!next || (this.paused ||= this.options.shouldPause?.(next.cell) ?? false)) break;
      const { observation, verdict } = await this.attempt(this.queue.pop()!, lane, testbed);
      // A recording's faults are history; only a live one calls for action.
      if (testbed.lastAttempt) continue;
      if (verdict.faults.some(({ check }) => check === "settings")) {
        throw new Error(`Someone else changed the emulator's settings on link ${lane.link}, so the run has stopped.`);
      }
      failures = observation.kind === "failed" ? failures + 1 : 0;
      if (observation.kind === "failed" && failures >= FAILURES_TO_GIVE_UP) {
        const message = `Link ${lane.link} failed ${failures} times in a row: ${observation.error}`;
        if (--this.liveLanes === 0) throw new Error(message);
        this.emit({ type: "notice", message: `${message} The other lanes go on.` });
        return false;
      }
      if (failures > 1) await sleep(100 * 2 ** failures, undefined, { signal: this.signal });
    }
    return true;
  }

  private async attempt(job: Job, lane: Lane, testbed: Testbed): Promise<Attempt> {
    const { cell } = job;
    this.meter.start(cell);
    this.emit({ type: "cell-started", cell, attempt: job.attempt, link: lane.link });
    const measurement = await lane.measure(cell, job.attempt, this.signal);
    const verdict = judge(cell, measurement.observation);
    const attempt = { cell: cell.id, attempt: job.attempt, ...measurement, verdict };
    const last = testbed.lastAttempt?.(cell) ?? job.firstAttempt + ATTEMPTS_PER_START - 1;
    const again = !verdict.valid && job.attempt < last;
    if (again) this.queue.push({ ...job, attempt: job.attempt + 1 });
    this.meter.finish(cell, attempt, again);
    this.emit({ type: "attempt-finished", attempt, progress: this.meter.read() });
    return attempt;
  }
}

/** Measures, judges and retries every cell that lacks a valid attempt. Throws if the run can't go on. */
export async function orchestrate(options: Orchestration): Promise<Outcome> {
  const { run, listeners, signal } = options;
  const emit = (event: RunEvent): void => listeners.forEach((listener) => listener(event));
  const jobs = cellResults(run).flatMap(({ cell, attempts, valid }) => {
    const attempt = (attempts.at(-1)?.attempt ?? 0) + 1;
    return valid ? [] : [{ cell, attempt, firstAttempt: attempt }];
  });
  const cells = jobs.map(({ cell }) => cell);
  const meter = new ProgressMeter(run.manifest.cells.length, cells, options.plannedLanes ?? 1);
  const dispatcher = new Dispatcher(jobs.toReversed(), meter, emit, options);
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
