import { expect, test } from "vitest";
import { randomScenario } from "../../../drivers/ns2/scenario.ts";

const scenarios = Array.from({ length: 40 }, (_, index) => randomScenario(5, index));

test("a seed and a number give one scenario", () => {
  expect(randomScenario(5, 3)).toEqual(scenarios[3]);
  expect(randomScenario(6, 3)).not.toEqual(scenarios[3]);
});

test("sessions are NewReno, last 400 s or more, and cross links within the paper's ranges", () => {
  for (const { variant, startSeconds, stopSeconds, path } of scenarios.flatMap(({ sessions }) => sessions)) {
    expect(variant).toBe("Newreno");
    expect(stopSeconds - startSeconds).toBeGreaterThanOrEqual(400);
    expect(path.every(({ bps }) => bps >= 56e3 && bps <= 100e6)).toBe(true);
    expect(path.every(({ delaySeconds }) => delaySeconds >= 1e-4 && delaySeconds <= 0.5)).toBe(true);
  }
});

test("paths are connected, and a node has one next hop for each destination", () => {
  for (const { sessions, otherTcp, udp } of scenarios) {
    const next = new Map();
    for (const path of [...sessions, ...otherTcp, ...udp].flatMap((flow) => [flow.path, flow["ackPath"] ?? []])) {
      expect(path.slice(1).map(({ from }) => from)).toEqual(path.slice(0, -1).map(({ to }) => to));
      for (const { from, to } of path) {
        const key = `${from} ${path.at(-1).to}`;
        expect(next.get(key) ?? to).toBe(to);
        next.set(key, to);
      }
    }
  }
});
