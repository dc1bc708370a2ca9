import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { type FoldTask, predictFold, type PredictionsByMethod } from "../../estimators/validation/compare-methods.ts";

export interface FoldOptions {
  /** Threads to fit on. The results don't depend on it. By default one a core, or none for a small table. */
  readonly workers?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Training rows, over all folds, that repay starting one more thread. */
const ROWS_A_WORKER = 5000;
const MOST_WORKERS = 8;

export async function runFolds(tasks: readonly FoldTask[], options: FoldOptions): Promise<PredictionsByMethod[]> {
  const { signal } = options;
  const rows = tasks.reduce((total, { training }) => total + training.features.rows, 0);
  const worthwhile = Math.min(availableParallelism(), MOST_WORKERS, Math.floor(rows / ROWS_A_WORKER));
  const threads = Math.min(options.workers ?? worthwhile, tasks.length);
  if (threads <= 1) {
    const results: PredictionsByMethod[] = [];
    for (const task of tasks) {
      await setImmediate(undefined, { signal });
      results.push(predictFold(task));
    }
    return results;
  }
  const { Piscina } = await import("piscina");
  const filename = import.meta.resolve("#package/dist/harness/estimation/fold-worker.js");
  // Flags of the calling program, such as --input-type, can keep a worker from starting.
  const pool = new Piscina<FoldTask, PredictionsByMethod>({
    filename,
    minThreads: threads,
    maxThreads: threads,
    execArgv: [],
  });
  try {
    return await Promise.all(
      tasks.map((task) => pool.run(task, { signal: signal ? AbortSignal.any([signal]) : null })),
    );
  } finally {
    await pool.destroy();
  }
}
