import type { Attempt } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import type { Progress } from "../records/events.ts";
import { expectedSeconds, spreadSeconds } from "./duration.ts";

/** Counts a run's cells, and scales the time left by how the finished ones compared with their forecast. */
export class ProgressMeter {
  private valid: number;
  private invalid = 0;
  private waitingSeconds: number;
  /** The longest is the last. Those that have been started are dropped once they get there. */
  private readonly unstarted: { readonly id: string; readonly seconds: number }[];
  private readonly started = new Set<string>();
  private readonly running = new Map<string, { readonly since: number; readonly seconds: number }>();
  // Both start at the same weight, so that the first quick cells don't swing the forecast.
  private forecastSeconds = 30;
  private actualSeconds = 30;

  constructor(
    private readonly total: number,
    waiting: readonly Cell[],
    public lanes: number,
  ) {
    this.valid = total - waiting.length;
    this.unstarted = waiting
      .map((cell) => ({ id: cell.id, seconds: expectedSeconds(cell) }))
      .sort((a, b) => a.seconds - b.seconds);
    this.waitingSeconds = this.unstarted.reduce((sum, { seconds }) => sum + seconds, 0);
  }

  start(cell: Cell): void {
    const seconds = expectedSeconds(cell);
    this.waitingSeconds -= seconds;
    this.started.add(cell.id);
    while (this.started.has(this.unstarted.at(-1)?.id ?? "")) this.unstarted.pop();
    this.running.set(cell.id, { since: performance.now(), seconds });
  }

  finish(cell: Cell, { verdict, wallSeconds }: Attempt, again: boolean): void {
    const { seconds } = this.running.get(cell.id)!;
    this.running.delete(cell.id);
    if (again) this.waitingSeconds += seconds;
    else if (!verdict.valid) this.invalid++;
    else {
      this.valid++;
      this.forecastSeconds += seconds;
      this.actualSeconds += wallSeconds;
    }
  }

  read(): Progress {
    const pace = this.actualSeconds / this.forecastSeconds;
    const now = performance.now();
    const running = [...this.running.values()].map(({ since, seconds }) => {
      const elapsed = (now - since) / 1000;
      // A cell that has outlasted its forecast is in TCP back-off, where waits grow with the time so far.
      return Math.max(seconds * pace - elapsed, elapsed / 3);
    });
    const waiting = Math.max(0, this.waitingSeconds * pace) / this.lanes;
    const longestWaiting = (this.unstarted.at(-1)?.seconds ?? 0) * pace;
    const secondsLeft = Math.round(Math.max(longestWaiting, waiting + spreadSeconds(running, this.lanes)));
    return { total: this.total, valid: this.valid, invalid: this.invalid, secondsLeft };
  }
}
