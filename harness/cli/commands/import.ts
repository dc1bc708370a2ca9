import type { Command } from "commander";
import type { ImportOptions } from "../../exchange/import-run.ts";
import { numberFrom } from "../arguments.ts";
import { printNote, printResult } from "../print.ts";

export function declare(program: Command): void {
  program
    .command("import")
    .description("make a run of a CSV table, or of Intel MPI Benchmarks or osu_latency output")
    .argument("<file>", "a table with a seconds column, or a benchmark's output")
    .option("--out <run>", "the new run's folder (default: runs/FILE-imported)")
    .option("--rtt-ms <n>", "the link's RTT, where the file does not say", numberFrom(0))
    .option("--loss-percent <n>", "its loss rate", numberFrom(0, 100))
    .option("--distribution <name>", "its loss distribution")
    .action(async (file: string, options: ImportOptions, command: Command) => {
      const { importRun } = await import("../../exchange/import-run.ts");
      const result = await importRun(file, options);
      result.notes.forEach(printNote);
      printResult(command, result, ({ folder, cells, repeats, timeKinds }) => {
        const loops = timeKinds.filter((kind) => kind !== "call");
        const meaning = ` Those of ${loops.join(" and ")} are loop means of half a round trip, which can't show loss.`;
        return `${folder}: imported ${repeats} times in ${cells} cells.${loops.length > 0 ? meaning : ""}`;
      });
    });
}
