import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../records/input-error.ts";
import { writeTextFile } from "../../tables/text-file.ts";
import { exportsOf, figureSvg } from "./exports.ts";
import { DEFAULT_WIDTH_MM, WIDTH_RANGE_MM } from "./figure.ts";
import type { Page } from "./page.ts";
import { renderPage } from "./render-page.ts";

export interface PageOptions {
  /** A folder for each figure's SVG and CSV, and each table's LaTeX and CSV. */
  readonly figures?: string | undefined;
  /** The width of exported figures; 180 by default. */
  readonly widthMm?: number | undefined;
}

/** Writes a page as one HTML file, and its figures and tables as files of their own if asked. Returns the paths. */
export function writePage(page: Page, out: string, options: PageOptions = {}): string[] {
  const { figures, widthMm = DEFAULT_WIDTH_MM } = options;
  const [least, most] = WIDTH_RANGE_MM;
  if (!(widthMm >= least && widthMm <= most)) {
    throw new InputError(`A figure's width must be from ${least} to ${most} mm, got ${widthMm}.`);
  }
  const files = new Map([[out, renderPage(page, widthMm)]]);
  if (figures) {
    for (const block of page.sections.flatMap(({ blocks }) => blocks)) {
      if (typeof block === "string") continue;
      const { figure, tex, csv } = exportsOf(block);
      files.set(join(figures, `${block.name}.${figure ? "svg" : "tex"}`), figure ? figureSvg(figure, widthMm) : tex!);
      files.set(join(figures, `${block.name}.csv`), csv);
    }
    mkdirSync(figures, { recursive: true });
  }
  for (const [path, text] of files) writeTextFile(path, text);
  return [...files.keys()];
}
