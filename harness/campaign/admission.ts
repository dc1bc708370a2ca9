import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

/** A job's processes take about this long to show up in the run queue. */
const SPACING_MS = 40;
/** Other people's load must slow a run, not stop it; the checks catch a cell that it disturbs. */
const LONGEST_WAIT_MS = 400;

/** How many tasks want a CPU at this instant. The pressure averages are far too slow for this. */
const runnableTasks = (): number => Number(/(\d+)\//.exec(readFileSync("/proc/loadavg", "utf8"))![1]);

/** Lets lanes start their jobs one by one, each when the CPUs have room for it. */
export function admitByCpu(): (signal: AbortSignal) => Promise<void> {
  let gate: Promise<unknown> = Promise.resolve();
  let lastMs = -Infinity;
  async function pass(signal: AbortSignal): Promise<void> {
    for (;;) {
      const sinceMs = performance.now() - lastMs;
      const hasRoom = sinceMs >= SPACING_MS && runnableTasks() <= availableParallelism();
      if (hasRoom || sinceMs >= LONGEST_WAIT_MS || signal.aborted) break;
      await sleep(10);
    }
    lastMs = performance.now();
  }
  return (signal) => (gate = gate.then(() => pass(signal))) as Promise<void>;
}
