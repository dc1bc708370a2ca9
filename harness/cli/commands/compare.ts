import type { Command } from "commander";
import { InputError } from "../../records/input-error.ts";
import type { CompareOptions } from "../../report/compare/compare-runs.ts";
import { cellText, type PageTable } from "../../report/page/page.ts";
import type { PageOptions } from "../../report/page/write-page.ts";
import { numberFrom } from "../arguments.ts";
import { withPageOptions } from "../page-options.ts";
import { formatTable, printNote, printResult } from "../print.ts";

interface Options extends CompareOptions, PageOptions {
  readonly out?: string;
}

function tableText({ title, columns, rows, textColumns }: PageTable): string {
  const lines = rows.map((row) =>
    row.map((cell) =>
      cellText(cell)
        .replace(/\s+/g, " ")
        .replace(/(?<=^.{79}).{2,}/, "…"),
    ),
  );
  return `${title}\n${lines.length > 0 ? formatTable([columns, ...lines], textColumns) : "Nothing."}`;
}

export function declare(program: Command): void {
  const compare = program
    .command("compare")
    .description("compare two runs' times cell by cell, and say what differed in their provenance")
    .argument("<run-a>", "a run's folder, or a shipped run such as paper")
    .argument("<run-b>", "the run to set against it")
    .option("--tolerance-percent <n>", "a smaller change is no difference (default: 1)", numberFrom(0, 1000))
    .option("--out <file.html>", "also write the comparison as a page with figures");
  withPageOptions(compare).action(async (a: string, b: string, options: Options, command: Command) => {
    if (options.figures && !options.out) throw new InputError("--figures needs --out, the page that they belong to.");
    const [{ readRun }, { compareRuns }, { comparisonFindings, comparisonPage, comparisonTables }] = await Promise.all([
      import("../../store/read-run.ts"),
      import("../../report/compare/compare-runs.ts"),
      import("../../report/compare/comparison-page.ts"),
    ]);
    const comparison = compareRuns(readRun(a), readRun(b), options);
    if (options.out) {
      const { writePage } = await import("../../report/page/write-page.ts");
      writePage(comparisonPage(comparison), options.out, options);
    }
    comparison.notes.forEach(printNote);
    printResult(command, comparison, () => {
      const { cells, groups, provenance } = comparisonTables(comparison);
      const findings = comparisonFindings(comparison).join("\n");
      return [`A: ${a}\nB: ${b}`, ...[cells, groups, provenance].map(tableText), findings].join("\n\n");
    });
  });
}
