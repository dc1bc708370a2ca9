import { expect, test } from "vitest";
import { fullPaceMegabytes, planEchoes } from "../../../drivers/mpi/echo-plan.ts";
import { decodeEchoes } from "../../../drivers/mpi/run-echoes.ts";

test("two ranks' rows become one trace in the order of sending, across the wrap of a 32-bit clock", () => {
  const nearWrap = 2 ** 31 - 50;
  const first = [0, nearWrap, nearWrap, 1000, 0, 200, 100, 500, 0, 200, 0, -1500];
  const second = [-1, nearWrap + 100 - 2 ** 32, nearWrap + 200 - 2 ** 32, 3000];

  const echoes = decodeEchoes([first, second]);

  expect(echoes.map(({ sentMs }) => sentMs)).toEqual([0, 1, 2, 4]);
  expect(echoes.map(({ outwardMs }) => outwardMs)).toEqual([0, 2, 1, 1]);
  expect(echoes.map(({ roundTripMs }) => roundTripMs)).toEqual([10, 30, 15, undefined]);
  expect(echoes.map(({ large }) => large)).toEqual([false, true, false, false]);
});

test("a cap slows the probe only when it is below what the full pace sends", () => {
  expect(planEchoes(20, fullPaceMegabytes(20))).toEqual(planEchoes(20));
  expect(planEchoes(20, fullPaceMegabytes(20) / 2).gapSeconds / planEchoes(20).gapSeconds).toBeCloseTo(2, 1);
});
