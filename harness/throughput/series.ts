import { availableParallelism } from "node:os";

export interface Series {
  /** How many at once; by default, one a core. */
  readonly jobs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Asked before each number is begun. */
  readonly wanted: (index: number) => boolean;
}

/** Works on 0, 1, 2, … side by side, and gives the results in that order. The first failure stops the rest. */
export async function inSeries<Result>(
  { jobs = availableParallelism(), signal, wanted }: Series,
  work: (index: number, stop: AbortSignal) => Promise<Result>,
): Promise<Result[]> {
  const failure = new AbortController();
  const stop = AbortSignal.any([failure.signal, ...(signal ? [signal] : [])]);
  const results: Result[] = [];
  let next = 0;
  async function takeTurns(): Promise<void> {
    while (!stop.aborted && wanted(next)) {
      const index = next++;
      results[index] = await work(index, stop);
    }
  }
  await Promise.all(Array.from({ length: jobs }, () => takeTurns().catch((error: unknown) => failure.abort(error))));
  stop.throwIfAborted();
  return results;
}
