import { escapeMarkup } from "./escape-markup.ts";
import type { Series } from "./series.ts";

/** 7.5 pt, at any width of figure. */
export const FONT_PX = 10;
export const LINE_PX = 13;

/** No font can be measured outside a browser; this is a little over Helvetica's mean. */
export const textWidth = (text: string): number => 0.54 * FONT_PX * text.length;

export interface Lettering {
  readonly svg: string;
  readonly height: number;
}

export const svgText = (text: string, x: number, y: number, attributes = ""): string =>
  `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" ${attributes}>${escapeMarkup(text)}</text>`;

function swatch({ layer: { mark }, color }: Series, x: number, y: number): string {
  if (mark === "triangles") return `<path d="M${x + 3},${y + 3}h8l-4,-7z" fill="none" stroke="${color}"/>`;
  if (mark === "bars") return `<rect x="${x + 3}" y="${y - 4}" width="8" height="8" fill="${color}"/>`;
  if (mark.endsWith("dots")) return `<circle cx="${x + 8}" cy="${y}" r="3" fill="${color}"/>`;
  const dashes = mark === "dashed-line" ? ' stroke-dasharray="3,3"' : "";
  return `<path d="M${x},${y}h12" stroke="${color}" stroke-width="1.4"${dashes}/>`;
}

export function drawLegend(series: readonly Series[], left: number, width: number): Lettering {
  const entries = series.filter(({ label }, at) => label && series.findIndex((each) => each.label === label) === at);
  let [x, height] = [left, entries.length > 0 ? LINE_PX : 0];
  const parts = entries.map((entry) => {
    const size = 26 + textWidth(entry.label!);
    if (x > left && x + size - 10 > width) [x, height] = [left, height + LINE_PX];
    const part = swatch(entry, x, height - 6) + svgText(entry.label!, x + 16, height - 2.5, 'text-anchor="start"');
    x += size;
    return part;
  });
  return { svg: parts.join(""), height };
}

function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

export function drawNote(note: string, top: number, width: number): Lettering {
  const lines = note.split("\n").flatMap((paragraph) => wrapped(paragraph, width / 0.9));
  const style = `text-anchor="start" font-size="${0.9 * FONT_PX}" fill="#555555"`;
  const svg = lines.map((line, index) => svgText(line, 1, top + (index + 1) * LINE_PX - 3, style)).join("");
  return { svg, height: lines.length * LINE_PX };
}
