import type { Command } from "commander";
import type { Branch } from "../../../estimators/throughput/overestimates.ts";
import { InputError } from "../../records/input-error.ts";
import { cellText } from "../../report/page/page.ts";
import type { ExplainOptions } from "../../throughput/explain.ts";
import { integerFrom, numberFrom } from "../arguments.ts";
import { formatTable, printNote, printResult } from "../print.ts";
import { refuseOverwriting } from "../refuse-overwriting.ts";

interface EvaluateOptions {
  readonly train: string;
  readonly test: string;
  readonly report?: string;
  readonly figures?: string;
}

export function declareEvaluate(throughput: Command): void {
  throughput
    .command("evaluate")
    .description("print the paper's Tables 1 to 8: formulas against learnt models, and our default")
    .requiredOption("--train <table>", "sessions to learn from: a table or a run")
    .requiredOption("--test <table>", "sessions to test on")
    .option("--report <file>", "also write the tables and Figures 1 to 8 as an HTML page")
    .option("--figures <folder>", "with --report, also write each as SVG or LaTeX, and CSV")
    .option("--scenarios <count>", "ns-2 runs for Figure 1's RTT-fairness experiment", integerFrom(0, 10_000), 100)
    .option("--seed <n>", "seed of every random choice", integerFrom(0), 1)
    .action(async (options: EvaluateOptions, command: Command) => {
      const { report, figures, train, test } = options;
      if (figures && !report) throw new InputError("--figures needs --report.");
      if (report) refuseOverwriting([train, test], report, "--report");
      const evaluation = report
        ? await (await import("../../throughput/report.ts")).reportThroughput({ ...options, report })
        : await (await import("../../throughput/evaluate.ts")).evaluateThroughput(options);
      const { findingsOf, paperTables, RATIO_LEGEND } = await import("../../throughput/paper-tables.ts");
      evaluation.notes.forEach((note) => printNote(note));
      printResult(command, evaluation, ({ trainSessions, testSessions }) =>
        [
          `Learnt on ${trainSessions} sessions and tested on ${testSessions}.\n${RATIO_LEGEND}`,
          ...paperTables(evaluation).map(
            ({ title, columns, rows }) =>
              `${title}\n${formatTable([columns, ...rows.map((row) => row.map(cellText))])}`,
          ),
          findingsOf(evaluation).join("\n"),
        ].join("\n\n"),
      );
    });
}

export function declareExplain(throughput: Command): void {
  throughput
    .command("explain")
    .description("grow the classification trees that say when SQRT and PFTK overestimate")
    .argument("<table>", "sessions with a timeout loss rate: a table or a run")
    .option("--factor <k>", "an overestimate is more than this many times the real throughput", numberFrom(1), 3)
    .option("--depth <levels>", "levels of tests", integerFrom(1, 12), 3)
    .action(async (source: string, options: ExplainOptions, command: Command) => {
      const { branchesOf, classOf, explainThroughput } = await import("../../throughput/explain.ts");
      const { nameOf, percent } = await import("../../throughput/paper-tables.ts");
      const explanation = await explainThroughput(source, options);
      explanation.notes.forEach((note) => printNote(note));
      const row = (label: string, branch: Branch): string[] => [
        label,
        branch.split ? "" : classOf(branch),
        String(branch.sessions),
        percent(branch.overShare),
      ];
      printResult(command, explanation, ({ factor, trees }) =>
        trees
          .map(({ formula, tree }) =>
            formatTable(
              [
                [`${nameOf(formula)} above ${factor} times the real throughput`, "Class", "Sessions", "Over"],
                row("all", tree),
                ...branchesOf(tree).map(({ tests, branch }) => row("  ".repeat(tests.length) + tests.at(-1)!, branch)),
              ],
              2,
            ),
          )
          .join("\n\n"),
      );
    });
}
