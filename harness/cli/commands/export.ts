import { Option, type Command } from "commander";
import type { ExportOptions } from "../../exchange/export-run.ts";
import { InputError } from "../../records/input-error.ts";
import { globalOptions, printNote } from "../print.ts";

const FORMATS = ["csv", "json", "parquet"] as const;

interface Options extends ExportOptions {
  readonly out?: string;
}

export function declare(program: Command): void {
  program
    .command("export")
    .description("write a run as a table")
    .argument("<run>", "a run's folder, or a shipped run such as paper")
    .addOption(new Option("--format <format>", "(default: as --out ends, else csv)").choices(FORMATS))
    .addOption(new Option("--per <row>", "what one row is").choices(["repeat", "cell"]).default("repeat"))
    .option("--out <file>", "write here, not to standard output")
    .action(async (name: string, { out, per, ...asked }: Options, command: Command) => {
      const ending = FORMATS.find((each) => new RegExp(`\\.${each}(\\.gz)?$`, "i").test(out ?? ""));
      const format = asked.format ?? ending ?? (globalOptions(command).json ? "json" : "csv");
      if (format === "parquet" && !out && process.stdout.isTTY) {
        throw new InputError("Parquet is binary: give --out FILE, or redirect the output.");
      }
      const { exportRun } = await import("../../exchange/export-run.ts");
      const { readRun } = await import("../../store/read-run.ts");
      const { writeTextFile } = await import("../../tables/text-file.ts");
      const run = readRun(name);
      run.damage.forEach(printNote);
      const content = await exportRun(run, { format, per });
      if (out) writeTextFile(out, content);
      else process.stdout.write(content);
    });
}
