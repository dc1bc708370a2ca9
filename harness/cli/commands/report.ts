import { Option, type Command } from "commander";
import type { ReportOptions } from "../../report/run/report-run.ts";
import { integerFrom, numberFrom } from "../arguments.ts";
import { withPageOptions } from "../page-options.ts";
import { printNote, printResult } from "../print.ts";

export function declare(program: Command): void {
  const report = program
    .command("report")
    .description("write a run's figures, tables and provenance as one HTML file")
    .argument("<run>", "a run's folder, or a shipped run such as paper")
    .option("--out <file.html>", "the page (default: RUN-report.html)")
    .addOption(new Option("--folds <unit>", "as for evaluate (default: rows)").choices(["rows", "cells"]))
    .option("--seed <n>", "as for evaluate (default: 1)", integerFrom(0))
    .option("--epsilon <share>", "the bound's ε, as a share of the squared range (default: 0.1)", numberFrom(1e-6, 1));
  withPageOptions(report).action(async (run: string, options: ReportOptions, command: Command) => {
    const { reportRun } = await import("../../report/run/report-run.ts");
    const result = await reportRun(run, options);
    result.damage.forEach(printNote);
    printResult(command, result, ({ files: [page, ...others], findings }) => {
      const exported = others.length > 0 ? `, and ${others.length} files in ${options.figures}` : "";
      return `${findings.join("\n")}\n\nWrote ${page}${exported}.`;
    });
  });
}
