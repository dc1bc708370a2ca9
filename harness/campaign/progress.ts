import type { Attempt } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import type { Progress } from "../records/events.ts";
import { expectedSeconds, spreadSeconds } from "./duration.ts";

/** Counts a run's cells, and scales the time left by how the finished ones compared with their forecast. */
export class ProgressMeter {
  private valid: number;
  private invalid = 0;
  private waitingSeconds: number;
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
    this.waitingSeconds = waiting.reduce((sum, cell) => sum + expectedSeconds(cell), 0);
  }

  start(cell: Cell): void {
    const seconds = expectedSeconds(cell);
    this.waitingSeconds -= seconds;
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
    const secondsLeft = Math.round(waiting + spreadSeconds(running, this.lanes));
    return { total: this.total, valid: this.valid, invalid: this.invalid, secondsLeft };
  }
}
