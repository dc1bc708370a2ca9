import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { escapeMarkup } from "./escape-markup.ts";
import { exportsOf, figureSvg } from "./exports.ts";
import { DEFAULT_WIDTH_MM, WIDTH_RANGE_MM, type Figure } from "./figure.ts";
import { pageScripts } from "./page-script.ts";
import { PAGE_STYLE } from "./page-style.ts";
import { cellText, type Block, type Page, type PageCell, type PageTable } from "./page.ts";

const MOST_ROWS_SHOWN = 1000;

function tableHtml({ columns, rows, textColumns = 1 }: PageTable): string {
  const cellHtml = (tag: string, cell: PageCell, column: number): string => {
    const text = escapeMarkup(cellText(cell));
    return `<${tag}${column < textColumns ? ' class="text"' : ""}>${typeof cell === "string" ? text : `<b>${text}</b>`}</${tag}>`;
  };
  const line = (tag: string, cells: readonly PageCell[]): string =>
    `<tr>${cells.map((cell, column) => cellHtml(tag, cell, column)).join("")}</tr>\n`;
  const body = rows.slice(0, MOST_ROWS_SHOWN).map((row) => line("td", row));
  const rest = rows.length > body.length ? `<p>The exports have all ${rows.length} rows.</p>` : "";
  return `<div class="scroll"><table><thead>${line("th", columns)}</thead><tbody>${body.join("")}</tbody></table></div>${rest}`;
}

function exhibitHtml(block: Figure | PageTable, label: string, widthMm: number): string {
  const button = (format: string, text: string): string => `<button data-format="${format}">${text}</button>`;
  const caption = `<figcaption><b>${label}. ${escapeMarkup(block.title)}.</b> ${escapeMarkup(block.caption)}</figcaption>`;
  const [least, most] = WIDTH_RANGE_MM;
  const width = `<label>Width <input type="number" required min="${least}" max="${most}" step="any" value="${widthMm}"> mm</label>`;
  const [content, controls] =
    block.kind === "figure"
      ? [figureSvg(block, DEFAULT_WIDTH_MM) + caption, width + button("svg", "SVG")]
      : [caption + tableHtml(block), button("tex", "LaTeX")];
  const packed = gzipSync(JSON.stringify(exportsOf(block)), { level: 4 }).toString("base64");
  const bar = `<div class="exports">${controls}${button("csv", "CSV")}</div>`;
  return `<figure id="${escapeMarkup(block.name)}" data-exports="${packed}">${content}${bar}</figure>`;
}

/** One HTML file that needs no network, and no script but for its export buttons. */
export function renderPage(page: Page, widthMm: number = DEFAULT_WIDTH_MM): string {
  const counts = { figure: 0, table: 0 };
  const blockHtml = (block: Block): string =>
    typeof block === "string"
      ? `<p>${escapeMarkup(block)}</p>`
      : exhibitHtml(block, `${block.kind === "figure" ? "Figure" : "Table"} ${++counts[block.kind]}`, widthMm);
  const sections = page.sections.filter(({ blocks }) => blocks.length > 0);
  const links = sections.map(({ heading }, index) => `<a href="#section-${index + 1}">${escapeMarkup(heading)}</a>`);
  const { libraries, own } = pageScripts();
  const hashes = [libraries, own].map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return [
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src ${hashes.join(" ")}">`,
    `<title>${escapeMarkup(page.title)}</title><style>${PAGE_STYLE}</style></head><body>`,
    `<h1>${escapeMarkup(page.title)}</h1><p class="subtitle">${escapeMarkup(page.subtitle)}</p>`,
    `<section id="findings"><h2>Findings</h2><ul>`,
    ...page.findings.map((finding) => `<li>${escapeMarkup(finding)}</li>`),
    `</ul></section><nav>${links.join("")}</nav>`,
    ...sections.map(
      ({ heading, blocks }, index) =>
        `<section id="section-${index + 1}"><h2>${escapeMarkup(heading)}</h2>\n${blocks.map(blockHtml).join("\n")}</section>`,
    ),
    `<script>${libraries}</script><script type="module">${own}</script></body></html>\n`,
  ].join("\n");
}
