import { expect, test, vi } from "vitest";
import { orchestrate } from "../../../harness/campaign/orchestrate.ts";
import { paperResults } from "../../recorded.ts";

vi.mock("node:timers/promises", () => ({ setTimeout: async () => {} }));

const results = paperResults.slice(0, 6);
const FAILED = { kind: "failed", error: "the host is down" };

/** Each lane gives a cell's recorded observation, or what its `spoil` function makes of that. */
function setUp(spoilers, { attempts = [], release = async () => {}, ...options } = {}) {
  const events = [];
  const lanes = spoilers.map((spoil, index) => ({
    link: `link${index}`,
    async measure(cell, attempt) {
      await new Promise(setImmediate);
      const { observation } = structuredClone(results.find((result) => result.cell.id === cell.id).valid);
      return {
        link: `link${index}`,
        startedAt: "",
        wallSeconds: 1,
        observation: spoil(observation, cell, attempt) ?? observation,
      };
    },
  }));
  const dispose = vi.fn(release);
  const outcome = orchestrate({
    run: { manifest: { name: "x", cells: results.map(({ cell }) => cell) }, attempts },
    openTestbed: async () => ({ links: [], lanes, [Symbol.asyncDispose]: dispose }),
    listeners: [(event) => events.push(event)],
    ...options,
  });
  const finished = () => events.filter(({ type }) => type === "attempt-finished").map(({ attempt }) => attempt);
  return { outcome, events, finished, dispose };
}
const sound = () => {};

test("lanes share the cells, and each is measured once", async () => {
  const { outcome, finished, dispose } = setUp([sound, sound]);
  expect(await outcome).toEqual({ state: "complete", progress: { total: 6, valid: 6, invalid: 0, secondsLeft: 0 } });
  expect(finished().map(({ cell }) => cell)).toEqual(results.map(({ cell }) => cell.id));
  expect(new Set(finished().map(({ link }) => link)).size).toBe(2);
  expect(dispose).toHaveBeenCalledOnce();
});

test("an invalid cell gets three attempts, all kept, and three more on a resume", async () => {
  const spoil = (_observation, cell) => (cell.id === results[2].cell.id ? FAILED : undefined);
  const first = setUp([spoil]);
  expect((await first.outcome).progress).toMatchObject({ valid: 5, invalid: 1 });
  expect(first.finished()).toHaveLength(8);

  const second = setUp([spoil], { attempts: first.finished() });
  await second.outcome;
  expect(second.finished().map(({ attempt }) => attempt)).toEqual([4, 5, 6]);
});

test("a finished run opens no testbed", async () => {
  const { outcome, dispose } = setUp([sound], { attempts: results.map(({ valid }) => valid) });
  expect((await outcome).progress.valid).toBe(6);
  expect(dispose).not.toHaveBeenCalled();
});

test("a link whose host has died leaves its cells to the other link", async () => {
  const { outcome, finished } = setUp([() => FAILED, sound]);
  expect((await outcome).progress).toMatchObject({ valid: 6, invalid: 0 });
  expect(
    finished()
      .filter(({ verdict }) => verdict.valid)
      .every(({ link }) => link === "link1"),
  ).toBe(true);
});

test("when the only link keeps failing, the run stops and says why", async () => {
  const { outcome, events, dispose } = setUp([() => FAILED]);
  await expect(outcome).rejects.toThrow("failed 10 times in a row: the host is down");
  expect(events.at(-1)).toMatchObject({ type: "run-finished", state: "failed" });
  expect(dispose).toHaveBeenCalledOnce();
});

test("settings changed by someone else stop the run, after that attempt is kept", async () => {
  const { outcome, finished } = setUp([(observation) => void (observation.reading.settingsChanged = true)]);
  await expect(outcome).rejects.toThrow("Someone else changed");
  expect(finished()).toMatchObject([{ verdict: { valid: false } }]);
});

test("a pause lets running cells finish and starts no more", async () => {
  let asked = 0;
  const { outcome } = setUp([sound, sound], { shouldPause: () => ++asked > 3 });
  expect(await outcome).toMatchObject({ state: "paused", progress: { valid: 3 } });
});

test("an interrupted run whose link can't be restored has failed", async () => {
  const controller = new AbortController();
  const release = () => Promise.reject(new Error("the emulator is unreachable"));
  const { outcome } = setUp([() => controller.abort(new Error("Interrupted."))], {
    signal: controller.signal,
    release,
  });
  await expect(outcome).rejects.toThrow(/Interrupted\.\nThen, while tidying up: the emulator is unreachable/);
});
