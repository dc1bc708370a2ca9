import { join } from "node:path";
import { expect, test } from "vitest";
import { METHOD_NAMES } from "../../../estimators/regression/method.ts";
import { predict } from "../../../harness/estimation/predict.ts";
import { shippedPath } from "../../../harness/records/shipped.ts";
import { parseTable } from "../../../harness/tables/read-table.ts";
import { fitThroughput } from "../../../harness/throughput/fit.ts";
import { loadThroughputModel, saveThroughputModel, shippedModel } from "../../../harness/throughput/model-file.ts";
import { predictThroughputTable } from "../../../harness/throughput/predict-table.ts";
import { predictThroughput } from "../../../harness/throughput/predict.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";
import { headOf, scratchFile, TEST, TRAIN } from "./tables.ts";

const small = parseTable(headOf(TRAIN, 120), "small.csv");
const without = (table, name) => {
  const keep = (cells) => cells.filter((_, column) => table.columns[column] !== name);
  return { ...table, columns: keep(table.columns), rows: table.rows.map(keep) };
};

test("`predict` takes a model from `throughput fit`, and is near the truth on unseen sessions", async () => {
  const model = join(scratchFolder(), "model.json");
  expect((await mpiwan(["throughput", "fit", scratchFile(headOf(TRAIN, 2000)), "--out", model])).exitCode).toBe(0);
  const { columns, rows } = parseTable(
    (await mpiwan(["predict", model, scratchFile(headOf(TEST, 1000))])).stdout,
    "out",
  );
  expect(columns.at(-1)).toBe("prediction");
  const ratios = rows.map((cells) => Number(cells.at(-1)) / Number(cells[columns.indexOf("throughput_bps")]));
  expect(ratios.filter((ratio) => ratio > 1 / 1.78 && ratio < 1.78).length).toBeGreaterThan(880);
});

test.each(METHOD_NAMES)("%s survives its file, and predicts more than 0", async (method) => {
  const model = await fitThroughput(small, { method, features: "base" });
  const file = join(scratchFolder(), "model.json");
  saveThroughputModel(file, model);
  const { prediction } = await predict(file, small);
  expect(prediction).toEqual((await predictThroughputTable(model, small)).prediction);
  expect(prediction.every((bps) => bps > 0 && bps < Infinity)).toBe(true);
});

test("the shipped Linux models are what their runs give", async () => {
  const model = await fitThroughput(["linux", "linux-fast"].map((run) => shippedPath(`runs/throughput/${run}`)));
  for (const congestionControl of ["cubic", "bbr", "reno"]) {
    const query = { rttMs: 45, lossPercent: 0.4, capacityMbps: 30, congestionControl };
    const { value } = predictThroughput({ ...query, model }).throughputMbps;
    expect(predictThroughput(query).throughputMbps.value / value).toBeCloseTo(1, 2);
  }
});

test("rows without a timeout loss rate are predicted from their paths, with a note", async () => {
  const { prediction, notes } = await predictThroughputTable(
    shippedModel("newreno"),
    without(small, "timeout_loss_rate"),
  );
  expect(prediction.every((bps) => bps > 0)).toBe(true);
  expect(notes[0]).toMatch(/small.csv:2: no timeout_loss_rate, .* 119 more rows/);
});

test("the default features are the fullest that the table has, and a missing one that is asked for is named", async () => {
  const table = without(small, "rtt_max_s");
  expect((await fitThroughput(table)).features).toBe("timeouts");
  await expect(fitThroughput(table, { features: "all" })).rejects.toThrow("rtt_max_s");
});

test("bad tables and models are refused with their cause", async () => {
  const inPercent = { ...small, rows: small.rows.with(3, small.rows[3].with(1, "12")) };
  await expect(fitThroughput(inPercent)).rejects.toThrow("small.csv:5: loss_rate must be a number from 0 to 1");
  await expect(fitThroughput({ ...small, rows: small.rows.slice(0, 5) })).rejects.toThrow(
    "at least 20 sessions of newreno",
  );
  await expect(fitThroughput("paper")).rejects.toThrow("no valid bulk transfer");
  await expect(predictThroughputTable(shippedModel("cubic"), small)).rejects.toThrow('got "newreno"');
  const damaged = {
    format: "mpiwan-model",
    version: 1,
    kind: "throughput",
    method: "default",
    features: "all",
    algorithms: [{}],
  };
  expect(() => loadThroughputModel(scratchFile(JSON.stringify(damaged)))).toThrow("damaged at algorithms.0");
  const table = scratchFile(headOf(TRAIN, 30));
  expect((await mpiwan(["throughput", "fit", table, "--out", table])).exitCode).toBe(2);
});
