import { join } from "node:path";
import { randomNormal } from "d3-random";
import { seededChance } from "../chance/chance.ts";
import { matrixFromRows } from "../estimators/linalg/matrix.ts";
import { rootMeanSquareError } from "../estimators/linalg/statistics.ts";
import type { Training } from "../estimators/regression/learner.ts";
import { METHOD_NAMES, type MethodName, METHODS } from "../estimators/regression/method.ts";
import { fitModel, predictModel } from "../estimators/regression/model.ts";
import { writeCsv } from "../harness/tables/write-csv.ts";
import { ERROR_ALLOWANCE, inScratchFolder, timeOurs, timePeer } from "./scikit-learn/processes.ts";

// The whole takes about half an hour, nearly all of it the peer's. FIT_SIZES=440x1 FIT_METHODS=lr,rt runs a part.
const SIZES = process.env["FIT_SIZES"]?.split(",") ?? ["440x1", "4400x8", "18000x10"];
const NAMES = (process.env["FIT_METHODS"]?.split(",") ?? METHOD_NAMES) as MethodName[];
const TARGET_RATIO = 2;
const TEST_ROWS = 4000;

/** Friedman's first function (1991) or, for one feature, a sine; each with unit noise. */
function writeProblem(path: string, rows: number, columns: number, seed: number): Training {
  const chance = seededChance(seed, "fit benchmark");
  const noise = randomNormal.source(chance)();
  const points = Array.from({ length: rows }, () => Array.from({ length: columns }, () => Number(chance().toFixed(6))));
  const signal = ([a = 0, b = 0, c = 0, d = 0, e = 0]: number[]): number =>
    columns === 1 ? 10 * Math.sin(6 * a) : 10 * Math.sin(Math.PI * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e;
  const target = Float64Array.from(points, (point) => Number((signal(point) + noise()).toFixed(6)));
  writeCsv(path, {
    columns: [...points[0]!.map((_, column) => `x${column}`), "y"],
    rows: points.map((point, row) => [...point, target[row]]),
  });
  return { features: matrixFromRows(points), target, seed };
}

/** As for the peer, a quick fit is repeated for half a second, and the best counts. */
function fitInProcess(name: MethodName, training: Training, test: Training): { fitSeconds: number; rmse: number } {
  const attempt = () => {
    const start = performance.now();
    return { model: fitModel(METHODS[name], training), seconds: (performance.now() - start) / 1000 };
  };
  const { model, seconds } = attempt();
  let fitSeconds = seconds;
  for (const end = performance.now() + 500; seconds < 1 && performance.now() < end;)
    fitSeconds = Math.min(fitSeconds, attempt().seconds);
  return { fitSeconds, rmse: rootMeanSquareError(predictModel(model, test.features), test.target) };
}

const printRow = (cells: readonly string[]): void => console.log(cells.map((cell) => cell.padStart(12)).join(""));

export const run = (): Promise<void> =>
  inScratchFolder(async (folder) => {
    const [trainFile, testFile, out] = [join(folder, "train.csv"), join(folder, "test.csv"), join(folder, "model")];
    printRow(["size", "method", "process s", "peer s", "ratio", "fit s", "peer s", "ratio", "error ratio", "target"]);
    for (const size of SIZES) {
      const [rows, columns] = size.split("x").map(Number) as [number, number];
      const [training, test] = [
        writeProblem(trainFile, rows, columns, 1),
        writeProblem(testFile, TEST_ROWS, columns, 2),
      ];
      for (const name of NAMES) {
        const { seconds } = timeOurs("fit", trainFile, "--target", "y", "--method", name, "--out", out);
        const ours = fitInProcess(name, training, test);
        const peer = timePeer<typeof ours & { uncountedSeconds: number }>("fit.py", name, trainFile, testFile, out);
        const peerSeconds = peer.seconds - peer.result.uncountedSeconds;
        const errorRatio = ours.rmse / peer.result.rmse;
        const met =
          peerSeconds >= TARGET_RATIO * seconds &&
          peer.result.fitSeconds >= ours.fitSeconds &&
          errorRatio <= ERROR_ALLOWANCE;
        const versus = (mine: number, theirs: number): string[] => [
          mine.toPrecision(3),
          theirs.toPrecision(3),
          `${(theirs / mine).toFixed(1)}×`,
        ];
        printRow([
          size,
          name,
          ...versus(seconds, peerSeconds),
          ...versus(ours.fitSeconds, peer.result.fitSeconds),
          errorRatio.toFixed(3),
          met ? "met" : "missed",
        ]);
      }
    }
  });
