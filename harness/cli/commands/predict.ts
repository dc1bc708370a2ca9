import type { Command } from "commander";
import type { PredictOptions } from "../../estimation/predict.ts";
import { globalOptions, printNote } from "../print.ts";

export function declare(program: Command): void {
  program
    .command("predict")
    .description("apply a saved model to a table, and print its columns and `prediction` as CSV")
    .argument("<model>", "a file from `fit` or `throughput fit`")
    .argument("<table>", "a table or a run with the model's features")
    .option("--interval", "add the 90 % interval, as prediction_low and prediction_high")
    .action(async (model: string, source: string, options: PredictOptions, command: Command) => {
      const [{ predict, withPredictions }, { formatCsv }, { typedRecords }] = await Promise.all([
        import("../../estimation/predict.ts"),
        import("../../tables/write-csv.ts"),
        import("../../tables/columns.ts"),
      ]);
      const predicted = await predict(model, source, options);
      const { notes } = predicted;
      for (const note of notes) printNote(note);
      const table = withPredictions(predicted);
      process.stdout.write(
        globalOptions(command).json ? `${JSON.stringify({ rows: typedRecords(table), notes })}\n` : formatCsv(table),
      );
    });
}
