import { expect, test } from "vitest";
import { expectedSeconds } from "../../../harness/campaign/duration.ts";
import { ProgressMeter } from "../../../harness/campaign/progress.ts";
import { paperResults } from "../../recorded.ts";

const cells = paperResults.map(({ cell }) => cell).sort((a, b) => expectedSeconds(b) - expectedSeconds(a));

test("with a lane for every cell, the time left is that of the longest cell still to end", () => {
  const [longest, ...rest] = [cells[0], ...cells.slice(-3)];
  const meter = new ProgressMeter(4, [...rest, longest], 4);
  expect(meter.read().secondsLeft).toBe(Math.round(expectedSeconds(longest)));

  meter.start(longest);
  meter.finish(longest, { verdict: { valid: true }, wallSeconds: expectedSeconds(longest) }, false);
  expect(meter.read().secondsLeft).toBe(Math.round(expectedSeconds(rest[0])));
});

test("on one lane, the time left is the sum of the cells'", () => {
  const sum = cells.reduce((seconds, cell) => seconds + expectedSeconds(cell), 0);
  expect(new ProgressMeter(cells.length, cells, 1).read().secondsLeft).toBe(Math.round(sum));
});
