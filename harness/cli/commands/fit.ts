import type { Command } from "commander";
import { METHOD_NAMES } from "../../../estimators/regression/method.ts";
import type { FitOptions } from "../../estimation/fit.ts";
import { integerFrom } from "../arguments.ts";
import { printNote, printResult } from "../print.ts";
import { refuseOverwriting } from "../refuse-overwriting.ts";

const names = (text: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...text
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean),
];

export function declare(program: Command): void {
  program
    .command("fit")
    .description("fit one method to a run or a table, and save the model")
    .argument("<run-or-table>")
    .requiredOption("--target <column>", "the column to predict")
    .option(
      "--features <a,b>",
      "columns to predict it from (default: all others; for a run's RTT or loss, seconds)",
      names,
    )
    .requiredOption("--method <name>", METHOD_NAMES.join(", "))
    .requiredOption("--out <model>", "the model's file; packed with gzip if it ends in .gz")
    .option("--log <a,b>", "features, or the target, to learn as logarithms", names)
    .option("--interval", "also calibrate 90 % intervals, with five more fits")
    .option("--group <column>", "rows that agree in it are held out together, for fusers and intervals")
    .option("--seed <n>", "seed of every random choice", integerFrom(0), 1)
    .action(async (source: string, options: FitOptions & { out: string }, command: Command) => {
      const { out } = options;
      refuseOverwriting([source], out, "--out");
      const [{ fit }, { saveModel }] = await Promise.all([
        import("../../estimation/fit.ts"),
        import("../../estimation/save-model.ts"),
      ]);
      const pipeline = await fit(source, { ...options, onNote: printNote });
      saveModel(out, pipeline);
      const { method, rows } = pipeline;
      const [target, features] = [pipeline.target.name, pipeline.inputs.map(({ name }) => name)];
      printResult(
        command,
        { model: out, method, target, features, rows },
        () => `Fitted ${method} on ${rows} rows: ${target} from ${features.join(", ")}. Saved ${out}.`,
      );
    });
}
