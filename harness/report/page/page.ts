import type { Figure } from "./figure.ts";

export type PageCell = string | { readonly text: string; readonly bold: true };

export interface PageTable {
  readonly kind: "table";
  /** Of its files and its anchor. */
  readonly name: string;
  readonly title: string;
  readonly caption: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly PageCell[])[];
  /** How many leading columns are text, and align left; 1 by default. */
  readonly textColumns?: number;
}

/** A string is a paragraph. */
export type Block = string | Figure | PageTable;

export interface Section {
  readonly heading: string;
  readonly blocks: readonly Block[];
}

/** Every string in a page is plain text; none is read as markup. */
export interface Page {
  readonly title: string;
  readonly subtitle: string;
  /** What was found, a sentence or two each. The page opens with them. */
  readonly findings: readonly string[];
  readonly sections: readonly Section[];
}

export const cellText = (cell: PageCell): string => (typeof cell === "string" ? cell : cell.text);
