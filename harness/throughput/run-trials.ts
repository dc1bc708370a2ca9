import { availableParallelism } from "node:os";
import type { Learning } from "../../estimators/throughput/algorithm-model.ts";
import { runTrial, type Split } from "./trial.ts";

/** With fewer, starting threads takes longer than it saves. */
const ROWS_FOR_THREADS = 1500;

/** Each trial's predictions, on all cores. */
export async function runTrials(
  split: Split,
  learnings: readonly Learning[],
  workers = availableParallelism(),
): Promise<Float64Array[]> {
  if (workers === 1 || split.train.length < ROWS_FOR_THREADS) return learnings.map((each) => runTrial(split, each));
  const { Piscina } = await import("piscina");
  const threads = Math.min(workers, learnings.length);
  const filename = import.meta.resolve("#package/dist/harness/throughput/trial-worker.js");
  const pool = new Piscina<Learning, Float64Array>({
    filename,
    workerData: split,
    minThreads: threads,
    maxThreads: threads,
  });
  try {
    // The longest come last in the list, and should start first.
    return (await Promise.all(learnings.toReversed().map((each) => pool.run(each)))).reverse();
  } finally {
    await pool.destroy();
  }
}
