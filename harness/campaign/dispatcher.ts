import { setTimeout as sleep } from "node:timers/promises";
import type { Attempt } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import type { RunListener } from "../records/events.ts";
import { judge } from "./judge.ts";
import type { ProgressMeter } from "./progress.ts";
import type { Lane, Testbed } from "./testbed.ts";

const ATTEMPTS_PER_START = 3;
/** A busy moment on the machine passes, and says nothing about the cell. */
const ATTEMPTS_UNDER_LOAD = 6;
/** With the pauses between them, these take over 100 s, which outlasts a host's reboot. */
const FAILURES_TO_GIVE_UP = 10;

interface Task {
  readonly cell: Cell;
  readonly attempt: number;
  readonly firstAttempt: number;
  /** The link on which its job last failed. */
  readonly failedOn?: string;
}

interface Surroundings {
  readonly meter: ProgressMeter;
  readonly emit: RunListener;
  readonly shouldPause: ((next: Cell) => boolean) | undefined;
  readonly signal: AbortSignal | undefined;
}

/** Works through a queue of cells on a testbed's lanes. */
export class Dispatcher {
  paused = false;
  readonly signal: AbortSignal;
  private readonly stop = new AbortController();
  /** The next task is the last. */
  private readonly queue: Task[];
  private lanes: readonly Lane[] = [];

  constructor(
    tasks: readonly Task[],
    private readonly around: Surroundings,
  ) {
    this.queue = tasks.toReversed();
    this.signal = around.signal ? AbortSignal.any([around.signal, this.stop.signal]) : this.stop.signal;
  }

  async drain(testbed: Testbed): Promise<void> {
    this.lanes = testbed.lanes;
    // One link can hand a cell back after the others have run dry.
    while (this.queue.length > 0 && !this.paused) {
      this.around.meter.lanes = this.lanes.length;
      await Promise.all(
        this.lanes.map((lane) => this.work(lane, testbed).catch((error: unknown) => this.stop.abort(error))),
      );
      this.signal.throwIfAborted();
    }
  }

  /** A cell whose job failed on one link is left to the others, or a dead link would use up its attempts. */
  private take({ link }: Lane): Task | undefined {
    const alone = this.lanes.every((lane) => lane.link === link);
    const index = this.queue.findLastIndex(({ failedOn }) => alone || failedOn !== link);
    if (index < 0) return undefined;
    this.paused ||= this.around.shouldPause?.(this.queue[index]!.cell) ?? false;
    return this.paused ? undefined : this.queue.splice(index, 1)[0];
  }

  private async work(lane: Lane, testbed: Testbed): Promise<void> {
    for (let failures = 0; this.queue.length > 0 && !this.paused;) {
      if (failures > 1) await sleep(100 * 2 ** failures, undefined, { signal: this.signal });
      await lane.admit?.(this.signal);
      this.signal.throwIfAborted();
      const task = this.take(lane);
      if (!task) return;
      const { observation, verdict } = await this.attempt(task, lane, testbed);
      // A recording's faults are history; only a live one calls for action.
      if (testbed.lastAttempt) continue;
      if (verdict.faults.some(({ check }) => check === "settings")) {
        throw new Error(`Someone else changed the emulator's settings on link ${lane.link}, so the run has stopped.`);
      }
      if (observation.kind !== "failed") failures = 0;
      else if (++failures >= FAILURES_TO_GIVE_UP) return this.giveUp(lane, observation.error);
    }
  }

  private giveUp(lane: Lane, cause: string): void {
    const message = `Link ${lane.link} failed ${FAILURES_TO_GIVE_UP} times in a row: ${cause}`;
    this.lanes = this.lanes.filter((each) => each !== lane);
    if (this.lanes.length === 0) throw new Error(message);
    this.around.emit({ type: "notice", message: `${message} The other lanes go on.` });
  }

  private async attempt(task: Task, lane: Lane, testbed: Testbed): Promise<Attempt> {
    const { meter, emit } = this.around;
    const { cell } = task;
    meter.start(cell);
    emit({ type: "cell-started", cell, attempt: task.attempt, link: lane.link });
    const measurement = await lane.measure(cell, task.attempt, this.signal);
    const verdict = measurement.verdict ?? judge(cell, measurement.observation);
    const attempt = { cell: cell.id, attempt: task.attempt, ...measurement, verdict };
    const allowed = verdict.faults.some(({ check }) => check === "overload") ? ATTEMPTS_UNDER_LOAD : ATTEMPTS_PER_START;
    const last = testbed.lastAttempt?.(cell) ?? task.firstAttempt + allowed - 1;
    const again = !verdict.valid && task.attempt < last;
    const retry = { ...task, attempt: task.attempt + 1 };
    // After a failure it goes to the back, so that one outage costs a cell only one attempt.
    if (again && measurement.observation.kind === "failed") this.queue.unshift({ ...retry, failedOn: lane.link });
    else if (again) this.queue.push(retry);
    meter.finish(cell, attempt, again);
    emit({ type: "attempt-finished", attempt, progress: meter.read() });
    return attempt;
  }
}
