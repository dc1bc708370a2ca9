import { type Command, Option } from "commander";
import type { EvaluateOptions } from "../../estimation/evaluate.ts";
import { integerFrom, numberFrom } from "../arguments.ts";
import { printNote, printResult } from "../print.ts";

export function declare(program: Command): void {
  program
    .command("evaluate")
    .description("cross-validate the RTT and loss estimators on measured execution times")
    .argument("<run-or-table>", "a run, or a table with distribution, rtt_ms, loss_percent and seconds")
    .addOption(
      new Option("--folds <unit>", "hold out repeats, or whole connections").choices(["rows", "cells"]).default("rows"),
    )
    .option("--by-loss", "also break the errors down by loss rate")
    .option("--max-loss-percent <n>", "train and test only up to this loss rate", numberFrom(0, 100))
    .option("--seed <n>", "seed of the folds and the resampling", integerFrom(0), 1)
    .option("--workers <n>", "threads to fit on (default: one a core)", integerFrom(1, 64))
    .action(async (source: string, options: EvaluateOptions & { byLoss?: boolean }, command: Command) => {
      const [{ evaluate }, { formatEvaluation }] = await Promise.all([
        import("../../estimation/evaluate.ts"),
        import("../print-evaluation.ts"),
      ]);
      const { heldOut: _, ...summary } = await evaluate(source, options);
      for (const note of summary.notes) printNote(note);
      printResult(command, summary, () => formatEvaluation(summary, options));
    });
}
