import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { METHOD_NAMES } from "../../../estimators/regression/method.ts";
import { fit } from "../../../harness/estimation/fit.ts";
import { loadModel, predict, withPredictions } from "../../../harness/estimation/predict.ts";
import { saveModel } from "../../../harness/estimation/save-model.ts";
import { InputError } from "../../../harness/records/input-error.ts";
import { parseTable } from "../../../harness/tables/read-table.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";

// Rate is 2 x, and 10 more for BBR.
const TEXT = `Control, x, Rate\n${Array.from({ length: 41 }, (_, x) => `${x % 2 ? "BBR" : "cubic"}, ${x}, ${2 * x + 10 * (x % 2)}\n`).join("")}`;
const table = parseTable(TEXT, "t.csv");

test.each(METHOD_NAMES)("a saved %s model predicts exactly the same after loading", async (method) => {
  const file = join(scratchFolder(), "model.json.gz");
  const model = await fit(table, { target: "rate", method, interval: true });
  saveModel(file, model);
  expect(await predict(file, table, { interval: true })).toEqual(await predict(model, table, { interval: true }));
});

test("a run's RTT is learnt from the time alone, not from columns that give it away", async () => {
  const { inputs } = await fit("paper", { target: "rtt_ms", method: "lr" });
  expect(inputs.map(({ name }) => name)).toEqual(["seconds"]);
});

test.each([
  [{ target: "speed" }, "expected one column named speed"],
  [{ target: "control" }, 't.csv:2: Control must be a number, got "cubic"'],
  [{ features: ["x", "RATE"] }, "both the target and a feature"],
  [{ log: ["x"] }, 't.csv:2: x must be a number above 0, got "0"'],
  [{ method: "forest" }, "must be one of lr, rt"],
])("fit refuses %j", async (options, message) => {
  await expect(fit(table, { target: "rate", method: "lr", ...(options as object) })).rejects.toThrow(message);
});

test("predict refuses a label that it never learnt, and an interval that it does not have", async () => {
  const model = await fit(table, { target: "rate", method: "lr" });
  await expect(predict(model, parseTable("x,control\n1,reno", "n.csv"))).rejects.toThrow(
    'n.csv:2: control must be a label that the model learnt (bbr, cubic), got "reno"',
  );
  await expect(predict(model, table, { interval: true })).rejects.toThrow("Fit it again with --interval");
});

test("an earlier prediction keeps its column", async () => {
  const model = await fit(table, { target: "rate", method: "lr" });
  const twice = withPredictions(await predict(model, withPredictions(await predict(model, table))));
  expect(twice.columns).toEqual(["Control", "x", "Rate", "earlier_prediction", "prediction"]);
});

test("a model of another version, or other JSON, is refused by name", async () => {
  const file = join(scratchFolder(), "model.json");
  saveModel(file, await fit(table, { target: "rate", method: "lr" }));
  writeFileSync(file, readFileSync(file, "utf8").replace('"version":1', '"version":2'));
  expect(() => loadModel(file)).toThrow("expected a model of version 1, got 2");
  writeFileSync(file, "null");
  expect(() => loadModel(file)).toThrow("expected a model file");
});

test.each(["rt", "svm", "gpr", "mlp"] as const)(
  "a damaged %s file is refused, or still gives finite numbers",
  async (method) => {
    const file = join(scratchFolder(), "model.json");
    saveModel(file, await fit(table, { target: "rate", method }));
    const text = readFileSync(file, "utf8");
    const property = fc.asyncProperty(
      fc.nat(text.length),
      fc.nat(40),
      fc.constantFrom("", "0", "-", "A", "/", "AAAAAAAA"),
      (at, cut, put) => {
        writeFileSync(file, text.slice(0, at) + put + text.slice(at + cut));
        return predict(file, table).then(
          ({ prediction }) => prediction.every(Number.isFinite),
          (error) => error instanceof InputError,
        );
      },
    );
    expect((await fc.check(property, { seed: 1, numRuns: 150 })).counterexample).toBeNull();
  },
);

test("the commands fit a table with a text column, and print the input's columns with the prediction", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "t.csv"), TEXT);
  writeFileSync(join(cwd, "new.csv"), "note;X;control\n=1+1;100;bbr\n");
  expect(
    (await mpiwan(["fit", "t.csv", "--target", "rate", "--method", "lr", "--out", "m.json"], { cwd })).stdout,
  ).toContain("Rate from Control, x");
  const { stdout, stderr } = await mpiwan(["predict", "m.json", "new.csv"], { cwd });
  const [header, row] = stdout.split("\n").map((line) => line.split(","));
  expect(header).toEqual(["note", "X", "control", "prediction"]);
  expect([...row.slice(0, 3), Number(row[3])]).toEqual(["'=1+1", "100", "bbr", expect.closeTo(210, 6)]);
  expect(stderr).toContain("new.csv:2: x is outside the training range, 0 to 40");
  expect(JSON.parse((await mpiwan(["predict", "m.json", "new.csv", "--json"], { cwd })).stdout).rows).toEqual([
    { note: "=1+1", X: 100, control: "bbr", prediction: expect.closeTo(210, 6) },
  ]);
});

test("a refused fit writes nothing, and never replaces its own table", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "t.csv"), TEXT);
  const exitCode = async (target, out) =>
    (await mpiwan(["fit", "t.csv", "--target", target, "--method", "lr", "--out", out], { cwd })).exitCode;
  expect([
    await exitCode("control", "m.json"),
    await exitCode("rate", "./t.csv"),
    await exitCode("rate", "no/m.json"),
  ]).toEqual([2, 2, 2]);
  expect(readdirSync(cwd)).toEqual(["t.csv"]);
  expect(readFileSync(join(cwd, "t.csv"), "utf8")).toBe(TEXT);
});
