import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { formatCsv } from "../../tables/write-csv.ts";
import { drawFigure } from "./draw-figure.ts";
import type { Figure } from "./figure.ts";
import type { Exports } from "./in-browser.ts";
import { latexTable } from "./latex.ts";
import { cellText, type PageTable } from "./page.ts";

const { document } = parseHTML("<html></html>") as { document: unknown };

export const figureSvg = (figure: Figure, widthMm: number): string => drawFigure(Plot, document, figure, widthMm);

export function exportsOf(block: Figure | PageTable): Exports {
  if (block.kind === "table") {
    // A spreadsheet takes only the hyphen as a minus sign.
    const rows = block.rows.map((row) => row.map((cell) => cellText(cell).replace(/^−(?=[\d.]+$)/, "-")));
    return { csv: formatCsv({ columns: block.columns, rows }), tex: latexTable(block) };
  }
  const names = new Set<string>();
  for (const row of block.data) for (const name in row) names.add(name);
  const columns = [...names];
  return {
    figure: block,
    csv: formatCsv({ columns, rows: block.data.map((row) => columns.map((name) => row[name])) }),
  };
}
