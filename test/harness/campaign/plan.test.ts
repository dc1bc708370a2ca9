import { expect, test } from "vitest";
import { planCampaign } from "../../../harness/campaign/plan.ts";
import { inventorySchema } from "../../../harness/inventory/inventory-schema.ts";
import { paperResults } from "../../recorded.ts";

const cellsOf = (campaign, lanes = 1) => planCampaign({ name: "x", ...campaign }, { lanes }).cells;
const byId = (cells) => cells.toSorted((a, b) => a.id.localeCompare(b.id));

test("the paper's campaign has the 176 cells that were recorded", () => {
  const { cells } = planCampaign("paper");
  expect(new Set(cells.map(({ id }) => id)).size).toBe(11 * 4 * 4);
  expect(byId(cells)).toEqual(byId(paperResults.map(({ cell }) => cell)));
});

test("the forecast for one lane is within 25 % of the recorded cells' total", () => {
  const recorded = paperResults.reduce((sum, { valid }) => sum + valid.wallSeconds, 0);
  expect(Math.abs(planCampaign("paper", { lanes: 1 }).expectedSeconds / recorded - 1)).toBeLessThan(0.25);
});

test("a cell's id and seed don't depend on the other cells", () => {
  const [alone] = cellsOf({ rttMs: [93], lossPercent: [1] });
  expect(cellsOf({ rttMs: [5, 93, 7], lossPercent: [10, 1] })).toContainEqual(alone);
});

test("the campaign's seed sets the order and the drops, and keeps the ids", () => {
  const rttMs = Array.from({ length: 20 }, (_, index) => index);
  const [first, again, other] = [1, 1, 2].map((seed) => cellsOf({ rttMs, seed }));
  expect(again).toEqual(first);
  expect(first.map(({ condition }) => condition.rttMs)).not.toEqual(rttMs);
  expect(other.map(({ id }) => id)).not.toEqual(first.map(({ id }) => id));
  expect(byId(other).map(({ id }) => id)).toEqual(byId(first).map(({ id }) => id));
  expect(new Set([...first, ...other].map(({ condition }) => condition.loss.seed)).size).toBe(40);
});

test("many lanes start with the longest cells", () => {
  const cells = cellsOf({ rttMs: [1, 366], lossPercent: [0, 20] }, 4);
  expect(cells[0].condition).toMatchObject({ rttMs: 366, loss: { percent: 20 } });
  expect(cells[3].condition).toMatchObject({ rttMs: 1, loss: { percent: 0 } });
});

test("a sample covers every slice of each range once, and shares out each list", () => {
  const cells = cellsOf({
    sample: 40,
    rttMs: { from: 0, to: 400 },
    lossPercent: { from: 0.001, to: 10, scale: "log" },
    congestionControl: ["bbr", "cubic"],
  });
  const count = (holds) => cells.filter(holds).length;
  expect(
    [0, 100, 200, 300].map((from) => count(({ condition }) => condition.rttMs >= from && condition.rttMs < from + 100)),
  ).toEqual([10, 10, 10, 10]);
  expect(count(({ condition }) => condition.loss.percent < 0.01)).toBe(10);
  expect(count(({ workload }) => workload.congestionControl === "bbr")).toBe(20);
});

test("a point that a sample draws twice becomes a replicate", () => {
  expect(new Set(cellsOf({ sample: 6, rttMs: [1, 2], replicates: 2 }).map(({ id }) => id)).size).toBe(12);
});

test("a grid past the limit is refused before it is built", () => {
  const values = Array.from({ length: 5000 }, (_, index) => index / 100);
  expect(() => cellsOf({ rttMs: values, lossPercent: values, jitterMs: values })).toThrow("at most 100000");
});

test("a device's settling time is in the forecast, three times for a cell with loss", () => {
  const linkSeconds = (settleSeconds) => {
    const hosts = { a: { ssh: "a", dataInterface: "eth2" }, b: { ssh: "b", dataInterface: "eth2" } };
    const links = {
      wan: { between: ["a", "b"], emulator: { driver: "command", set: "true", clear: "true", settleSeconds } },
    };
    return planCampaign("paper", {
      inventory: { ...inventorySchema.parse({ stateDir: "/srv", hosts, links }), folder: "/" },
    }).linkSeconds;
  };
  expect(linkSeconds(2) - linkSeconds(0)).toBeCloseTo(176 * 3 * 2);
});
