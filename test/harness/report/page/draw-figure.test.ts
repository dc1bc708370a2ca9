import { expect, test } from "vitest";
import { figureSvg } from "../../../../harness/report/page/exports.ts";

function draw(values, scale) {
  const data = values.map((y, x) => ({ x, y }));
  const axes = { x: { label: "x" }, y: { label: "y", scale }, layers: [{ mark: "dots", x: "x", y: "y" }] };
  const svg = figureSvg({ kind: "figure", name: "f", title: "F", caption: "", note: "", data, ...axes }, 90);
  // Down the page, so a larger value has a smaller y.
  return { svg, heights: [...svg.matchAll(/M[\d.]+,([\d.]+)L[\d.]+,\1(?![\d.])/g)].map(([, y]) => Number(y)) };
}

test("a log axis sets decades evenly apart", () => {
  const [low, middle, high] = draw([0.001, 0.1, 10], "log").heights.slice(-3);
  expect(low - middle).toBeGreaterThan(20);
  expect(low - middle).toBeCloseTo(middle - high, 0);
});

test("a log axis keeps a zero, below the rest", () => {
  const { svg, heights } = draw([0, 0.1, 10], "log");
  const [zero, least] = heights.slice(-3);
  expect(zero).toBeGreaterThan(least + 10);
  expect(svg).toContain(">0</text>");
});

test.each([[[]], [[0]], [[3, 3]], [[1e-9, 1e9]], [[-2, -1]]])("%j gives a finite drawing on either scale", (values) => {
  for (const scale of ["linear", "log"]) expect(draw(values, scale).svg).not.toMatch(/NaN|Infinity|undefined/);
});
