import { FEWEST_UNREPLICATED, type Ratio } from "../../../estimators/comparison/compare-samples.ts";
import type { Figure } from "../page/figure.ts";
import type { Page, PageTable } from "../page/page.ts";
import { counted, fixed, rounded } from "../wording.ts";
import type { Comparison } from "./compare-runs.ts";

const RATIO_COLUMNS = ["B/A", "95 % interval", "tolerance", "corrected p", "verdict"];
const SAME = "no difference shown";

const ratioText = (ratio: number): string => (ratio >= 100 || ratio < 0.01 ? rounded(ratio) : ratio.toPrecision(3));

function verdictOf({ ratio, pValue, different }: Ratio): string {
  if (pValue === null) return "not tested";
  return different ? `B ${ratio > 1 ? "slower" : "faster"}` : SAME;
}

function ratioCells(each: Ratio): string[] {
  const { ratio, low, high, adjustedPValue: p } = each;
  if (low === null || high === null || p === null) return [ratioText(ratio), "", "", "", ""];
  const verdict = each.different ? verdictOf(each) : "";
  return [
    ratioText(ratio),
    `${ratioText(low)} to ${ratioText(high)}`,
    `${fixed(each.tolerancePercent, 1)} %`,
    p < 0.001 ? "<0.001" : p.toFixed(3),
    verdict,
  ];
}

export function comparisonFindings({ cells, groups, differences, tolerancePercent }: Comparison): string[] {
  const tally = (ratios: readonly Ratio[], noun: string): string[] => {
    const tested = ratios.filter(({ pValue }) => pValue !== null);
    return tested.length > 0
      ? [`${tested.filter(({ different }) => different).length} of ${counted(tested.length, noun)}`]
      : [];
  };
  const tallies = [...tally(cells, "cell"), ...tally(groups, "group")].join(" and ");
  const verdict = differences > 0 ? "The runs differ" : "The runs show no difference beyond chance";
  const [ratio, interval] = ratioCells(groups[0]!);
  const untested = cells.filter(({ pValue }) => pValue === null).length;
  return [
    tallies
      ? `${verdict}: ${tallies} differ by over ${tolerancePercent} %, with a 5 % chance of any false alarm.`
      : `Nothing could be tested: that takes 2 replicates of a cell in each run, or ${FEWEST_UNREPLICATED} cells.`,
    `Over ${counted(cells.length, "cell")}, B takes ${ratio} times as long as A${interval && ` (95 % interval ${interval})`}.`,
    untested > 0
      ? `No interval is given for ${counted(untested, "cell")} without replicates: repeats on one connection are not ` +
        "independent. Set `replicates` in the campaign to test single cells."
      : "",
  ].filter(Boolean);
}

export function comparisonTables({
  cells,
  groups,
  provenance,
}: Comparison): Record<"groups" | "cells" | "provenance", PageTable> {
  return {
    groups: {
      kind: "table",
      name: "groups",
      title: "Groups of cells",
      caption:
        "The geometric mean of the cells' ratios. The interval is from replicates or, without them, from the cells' scatter. p is corrected by Holm's method.",
      columns: ["group", "cells", ...RATIO_COLUMNS],
      rows: groups.map((group) => [group.label, String(group.cells), ...ratioCells(group)]),
    },
    cells: {
      kind: "table",
      name: "cells",
      title: "Cells",
      caption: "Mean time a call, as a geometric mean over connections, with an interval from their scatter.",
      columns: ["cell", "connections", "A (ms)", "B (ms)", ...RATIO_COLUMNS],
      rows: cells.map((cell) => [
        cell.label,
        `${cell.a.connections}, ${cell.b.connections}`,
        ...[cell.a, cell.b].map(
          ({ seconds, censoredRepeats }) => (censoredRepeats > 0 ? "≥" : "") + rounded(1000 * seconds),
        ),
        ...ratioCells(cell),
      ]),
    },
    provenance: {
      kind: "table",
      name: "provenance",
      title: "What differed in provenance",
      caption: "Facts that are the same in both runs are left out.",
      columns: ["fact", "A", "B"],
      rows: provenance.map(({ fact, a, b }) => [fact, a ?? "not recorded", b ?? "not recorded"]),
      textColumns: 3,
    },
  };
}

function comparisonFigures({ a, b, cells, groups }: Comparison): [Figure, Figure] {
  const common = {
    kind: "figure",
    note: `Run A. ${a.description}\nRun B. ${b.description}`,
    colorOrder: [SAME, "B faster", "not tested", "B slower"],
  } as const;
  const ratioDatum = (each: Ratio) => ({
    ratio: each.ratio,
    low: each.low ?? undefined,
    high: each.high ?? undefined,
    verdict: verdictOf(each),
  });
  return [
    {
      ...common,
      name: "group-ratios",
      title: "B's time over A's, by group",
      caption:
        "Lines are 95 % intervals. The verdict is corrected for the number of comparisons; the intervals are not.",
      data: groups.map((group) => ({ group: group.label, ...ratioDatum(group) })),
      x: { label: "Time a call, B over A (ratio)", scale: "log", guides: [1] },
      y: { label: "Group of cells", scale: "band" },
      layers: [
        { mark: "large-dots", x: "ratio", y: "group", color: "verdict" },
        { mark: "intervals", x: "low", x2: "high", y: "group", color: "verdict" },
      ],
    },
    {
      ...common,
      name: "cell-times",
      title: "Each cell's time in B against its time in A",
      caption: "On the dashed line the runs agree.",
      data: cells.map((cell) => ({
        cell: cell.label,
        a_seconds: cell.a.seconds,
        b_seconds: cell.b.seconds,
        ...ratioDatum(cell),
      })),
      x: { label: "Time a call in A (s)", scale: "log" },
      y: { label: "Time a call in B (s)", scale: "log" },
      diagonal: true,
      layers: [{ mark: "large-dots", x: "a_seconds", y: "b_seconds", color: "verdict" }],
    },
  ];
}

export function comparisonPage(comparison: Comparison): Page {
  const tables = comparisonTables(comparison);
  const [byGroup, byCell] = comparisonFigures(comparison);
  return {
    title: "Two runs compared",
    subtitle: `A: ${comparison.a.folder}\nB: ${comparison.b.folder}`,
    findings: [...comparisonFindings(comparison), ...comparison.notes],
    sections: [
      { heading: "Groups", blocks: [byGroup, tables.groups] },
      { heading: "Cells", blocks: [byCell, tables.cells] },
      { heading: "Provenance", blocks: [tables.provenance] },
    ],
  };
}
