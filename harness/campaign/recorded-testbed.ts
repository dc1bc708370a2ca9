import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Attempt } from "../records/attempt.ts";
import type { LinkRecord } from "../records/link-record.ts";
import type { Lane, Testbed } from "./testbed.ts";

export interface Recording {
  readonly links: readonly LinkRecord[];
  /** Each cell's attempts in order, by the cell's id. */
  readonly attempts: ReadonlyMap<string, readonly Attempt[]>;
}

/** Plays attempts back: at once, or `speed` times as fast as they were measured, on as many lanes as they had. */
export function recordedTestbed({ links, attempts }: Recording, speed?: number): Testbed {
  const lane = (link: string): Lane => ({
    link,
    async measure(cell, attempt, signal) {
      // By position: a damaged log has gaps in its numbering.
      const recorded = attempts.get(cell.id)?.[attempt - 1];
      if (!recorded) throw new Error(`The recording has no attempt ${attempt} at ${cell.id}.`);
      // Every lane waits on the one signal.
      setMaxListeners(0, signal);
      if (speed) await sleep((1000 * recorded.wallSeconds) / speed, undefined, { signal });
      return { ...recorded, attempt };
    },
  });
  const laneCounts = new Map(links.map(({ link, lanes }) => [link, speed ? lanes : 1]));
  const lanes = [...laneCounts].flatMap(([link, count]) => Array.from({ length: count }, () => lane(link)));
  return {
    links,
    lanes: lanes.length > 0 ? lanes : [lane("recording")],
    lastAttempt: (cell) => attempts.get(cell.id)?.length ?? 0,
    [Symbol.asyncDispose]: async () => {},
  };
}
