import { join } from "node:path";
import { mean } from "../estimators/linalg/statistics.ts";
import { PAPER_METHODS } from "../estimators/validation/compare-methods.ts";
import { formatTable } from "../harness/cli/print.ts";
import type { Evaluation } from "../harness/estimation/evaluation.ts";
import { readSource } from "../harness/estimation/source.ts";
import { writeCsv } from "../harness/tables/write-csv.ts";
import { ERROR_ALLOWANCE, inScratchFolder, timeOurs, timePeer } from "./scikit-learn/processes.ts";

const TARGET_RATIO = 10;

export const run = (): Promise<void> =>
  inScratchFolder(async (folder) => {
    const file = join(folder, "paper.csv");
    writeCsv(file, (await readSource("paper", [])).table);
    const [, ours] = [1, 2, 3].map(() => timeOurs<Evaluation>("evaluate", file)).sort((a, b) => a.seconds - b.seconds);
    const peer = timePeer<Evaluation>("evaluate.py", file);

    // The two sides draw different folds, so each method's ratio is a mean over distributions and targets.
    const errorRatios = PAPER_METHODS.map((name) =>
      mean(
        ours!.result.results
          .filter(({ method }) => method === name)
          .map(({ distribution, target, rmse }) => {
            const theirs = peer.result.results.find(
              (each) => each.method === name && each.distribution === distribution && each.target === target,
            );
            return rmse / theirs!.rmse;
          }),
      ),
    );
    const ratio = peer.seconds / ours!.seconds;
    const met = ratio >= TARGET_RATIO && Math.max(...errorRatios) <= ERROR_ALLOWANCE;
    console.log(
      `mpiwan ${ours!.seconds.toFixed(2)} s, scikit-learn ${peer.seconds.toFixed(1)} s: ${ratio.toFixed(1)}× (target ${TARGET_RATIO}×, ${met ? "met" : "missed"})`,
    );
    console.log(
      formatTable([
        ["", ...PAPER_METHODS],
        ["our error / theirs", ...errorRatios.map((each) => each.toFixed(3))],
      ]),
    );
  });
