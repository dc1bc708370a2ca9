import { SimulatorMissing } from "../../drivers/ns2/simulate.ts";
import type { Block, Page, PageTable } from "../report/page/page.ts";
import type { PageOptions } from "../report/page/write-page.ts";
import {
  type DetailedEvaluation,
  evaluateInDetail,
  type ThroughputEvaluateOptions,
  type ThroughputEvaluation,
  withoutDetail,
} from "./evaluate.ts";
import { branchesOf, classOf, explainExamples } from "./explain.ts";
import { type FairnessOptions, rttFairness } from "./fairness.ts";
import { fairnessFigure, scatterFigures, summaryFigures } from "./paper-figures.ts";
import { findingsOf, nameOf, paperTables, percent } from "./paper-tables.ts";

export interface ThroughputReportOptions extends ThroughputEvaluateOptions, PageOptions, FairnessOptions {
  /** The HTML file. */
  readonly report: string;
}

/** The paper's Figure 6, a row for each leaf. */
function treeTables({ test, results }: DetailedEvaluation): PageTable[] {
  if (!results.some(({ features }) => features === "timeouts")) return [];
  const { factor, trees } = explainExamples(test);
  return trees.map(({ formula, tree }) => ({
    kind: "table",
    name: `figure-6-${formula}`,
    title: `When ${nameOf(formula)} overestimates (the paper's Figure 6)`,
    caption: `The leaves of a classification tree of the test sessions. Over: more than ${factor} times the real throughput.`,
    columns: ["Tests from the root", "Class", "Sessions", "Overestimated"],
    textColumns: 2,
    rows: [{ tests: ["none"], branch: tree }, ...branchesOf(tree)]
      .filter(({ branch }) => !branch.split)
      .map(({ tests, branch }) => [
        tests.join(", "),
        classOf(branch),
        String(branch.sessions),
        percent(branch.overShare),
      ]),
  }));
}

/** A figure, or a sentence on why there is none. */
async function fairnessBlock(options: FairnessOptions): Promise<Block> {
  try {
    const pairs = await rttFairness(options);
    return pairs.length > 0 ? fairnessFigure(pairs) : "Figure 1 is left out: no scenario gave a pair of sessions.";
  } catch (error) {
    if (error instanceof SimulatorMissing) return `Figure 1 is left out: ${error.message}`;
    throw error;
  }
}

/** Evaluates, and writes the paper's tables and figures as one page. Figure 1's experiment is run in ns-2. */
export async function reportThroughput(options: ThroughputReportOptions): Promise<ThroughputEvaluation> {
  const evaluation = await evaluateInDetail(options);
  const fairness = await fairnessBlock(options);
  const page: Page = {
    title: "TCP throughput: formulas against learnt models",
    subtitle: `Learnt on ${evaluation.trainSessions} sessions and tested on ${evaluation.testSessions}, after El Khayat, Geurts and Leduc`,
    findings: [...findingsOf(evaluation), ...evaluation.notes],
    sections: [
      { heading: "RTT fairness", blocks: [fairness] },
      { heading: "Predictions", blocks: [...scatterFigures(evaluation), ...treeTables(evaluation)] },
      { heading: "Methods compared", blocks: summaryFigures(evaluation) },
      { heading: "Tables", blocks: paperTables(evaluation) },
    ],
  };
  // Plot takes longer to load than all the rest of the library.
  const { writePage } = await import("../report/page/write-page.ts");
  writePage(page, options.report, options);
  return {
    ...withoutDetail(evaluation),
    notes: [...evaluation.notes, ...(typeof fairness === "string" ? [fairness] : [])],
  };
}
