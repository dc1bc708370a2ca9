import { basename, resolve } from "node:path";
import type { EvaluateOptions } from "../../estimation/evaluate.ts";
import type { Target } from "../../estimation/evaluation.ts";
import { readRun, type Run } from "../../store/read-run.ts";
import { requireRepeats } from "../../store/rows.ts";
import type { Block, Page, Section } from "../page/page.ts";
import type { PageOptions } from "../page/write-page.ts";
import { provenanceOf } from "../provenance.ts";
import { boundBlocks, boundFinding, fuserBounds, type FuserBound } from "./bounds.ts";
import { coverageBlocks, coverageFinding } from "./coverage.ts";
import { breakdownTable, errorTable } from "./error-tables.ts";
import { bleedFigure, regressionFigure, traceFigure } from "./estimate-figures.ts";
import { estimatesOf, TARGET_WORDS, type Estimates } from "./estimates.ts";
import { fidelityBlocks, fidelityFinding } from "./fidelity.ts";
import { estimateFinding, fusionFinding, timeFinding } from "./findings.ts";
import { subjectOf, type Subject } from "./subject.ts";
import { timeFigures } from "./time-figures.ts";

export interface ReportOptions extends PageOptions, Omit<EvaluateOptions, "maxLossPercent"> {
  /** By default RUN-report.html, in the working folder. */
  readonly out?: string | undefined;
  /** The bound's ε, as a share of the target's squared range; 0.1 by default. */
  readonly epsilon?: number | undefined;
}

export interface ReportResult {
  /** The page first. */
  readonly files: readonly string[];
  readonly findings: readonly string[];
  readonly bounds: readonly FuserBound[];
  /** One message for each record that could not be read. */
  readonly damage: readonly string[];
}

const METHODS =
  "The methods are those of Rao et al. (2019): a boosted ensemble of trees (EOT), Gaussian process regression (GPR), linear " +
  "regression (LR), a regression tree (RT), a support vector machine (SVM), and two fusers of those five, linear (LR-F) and " +
  "Gaussian process (GPR-F). Each is trained apart for each loss distribution. Every estimate here is for a call that its model never saw.";

function estimateSections(subject: Subject, estimates: Estimates, bounds: readonly FuserBound[]): Section[] {
  const { shown, targets } = estimates;
  const figures = (target: Target): Block[] => [
    traceFigure(subject, shown, target),
    regressionFigure(subject, shown, target),
    ...(target === "loss" && targets.includes("rtt") ? [bleedFigure(subject, shown)] : []),
  ];
  const leftOut = shown.notes.filter((note) => !subject.run.damage.includes(note));
  const tables = [...targets.map((target) => errorTable(shown, target)), breakdownTable(estimates)];
  return [
    { heading: "Estimation errors", blocks: [[METHODS, ...leftOut].join(" "), ...tables] },
    ...targets.map((target) => ({ heading: `${TARGET_WORDS[target].title} estimates`, blocks: figures(target) })),
    { heading: "Confidence in the fusers", blocks: boundBlocks(bounds) },
  ];
}

function runPage(subject: Subject, estimates: Estimates | string, bounds: readonly FuserBound[]): Page {
  const { run, cells, note } = subject;
  const facts = provenanceOf(run, cells);
  const estimateFindings =
    typeof estimates === "string"
      ? [`Nothing is estimated. ${estimates}`]
      : [
          ...estimates.targets.map((target) => estimateFinding(estimates, target)),
          `${fusionFinding(estimates)} ${bounds.length > 0 ? boundFinding(bounds) : ""}`.trim(),
        ];
  const provenance: Block = {
    kind: "table",
    name: "provenance",
    title: "Provenance",
    caption: "Where links or hosts differ, each value is listed.",
    columns: ["fact", "value"],
    rows: [...facts],
    textColumns: 2,
  };
  return {
    title: `${run.manifest.name}: MPI execution times`,
    subtitle: [
      `Origin: ${[facts.get("origin"), facts.get("measured")].filter(Boolean).join(", ")}`,
      note,
      run.manifest.campaign?.notes,
    ]
      .filter(Boolean)
      .join("\n"),
    findings: [
      timeFinding(subject),
      ...estimateFindings,
      `${coverageFinding(subject)} ${fidelityFinding(subject)}`.trim(),
    ].filter(Boolean),
    sections: [
      { heading: "Execution times", blocks: timeFigures(subject) },
      ...(typeof estimates === "string" ? [] : estimateSections(subject, estimates, bounds)),
      { heading: "Requested against measured", blocks: fidelityBlocks(subject) },
      { heading: "Censored and invalid cells", blocks: coverageBlocks(subject) },
      { heading: "Provenance", blocks: [provenance] },
    ],
  };
}

/** Writes a run's report as one HTML file that opens offline. The run may be in progress. */
export async function reportRun(source: string | Run, options: ReportOptions = {}): Promise<ReportResult> {
  const run = typeof source === "string" ? readRun(source) : source;
  requireRepeats(run, "reported");
  const subject = subjectOf(run);
  // Plot loads while the workers fit.
  const [estimates, { writePage }] = await Promise.all([
    estimatesOf(subject, options),
    import("../page/write-page.ts"),
  ]);
  const bounds =
    typeof estimates !== "string" && estimates.byCells ? fuserBounds(estimates.byCells, options.epsilon) : [];
  const page = runPage(subject, estimates, bounds);
  const files = writePage(page, options.out ?? `${basename(resolve(run.folder))}-report.html`, options);
  return { files, findings: page.findings, bounds, damage: run.damage };
}
