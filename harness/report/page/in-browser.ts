// The page's own script. It runs in the browser, after Plot.
import { drawFigure } from "./draw-figure.ts";
import type { Figure } from "./figure.ts";
import type { Plotter } from "./series.ts";

/** What each figure and table carries for its buttons, as gzipped JSON in base 64. */
export interface Exports {
  readonly figure?: Figure;
  readonly csv: string;
  readonly tex?: string;
}

interface PageElement {
  readonly id: string;
  readonly dataset: { readonly exports: string; readonly format: "svg" | "csv" | "tex" };
  readonly valueAsNumber: number;
  href: string;
  download: string;
  onclick: () => unknown;
  click(): void;
  reportValidity(): boolean;
  closest(selector: string): PageElement;
  querySelector(selector: string): PageElement;
  querySelectorAll(selector: string): Iterable<PageElement>;
  createElement(tag: string): PageElement;
}
declare const document: PageElement;
declare const Plot: Plotter;

const MEDIA_TYPES = { svg: "image/svg+xml", csv: "text/csv", tex: "application/x-tex" };

async function unpack(packed: string): Promise<Exports> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).json()) as Exports;
}

async function save(button: PageElement): Promise<void> {
  const block = button.closest("figure");
  const { format } = button.dataset;
  const width = block.querySelector("input");
  if (format === "svg" && !width.reportValidity()) return;
  const exports = await unpack(block.dataset.exports);
  const text = format === "svg" ? drawFigure(Plot, document, exports.figure!, width.valueAsNumber) : exports[format]!;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: MEDIA_TYPES[format] }));
  link.download = `${block.id}.${format}`;
  link.click();
}

for (const button of document.querySelectorAll("button")) button.onclick = () => save(button);
