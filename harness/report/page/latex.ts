import type { PageCell, PageTable } from "./page.ts";

const COMMANDS: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // After \\, a bracket or a star would be read as its argument.
  "[": "{[}",
  "*": "{*}",
  "−": "$-$",
  "±": "$\\pm$",
  "×": "$\\times$",
  "≤": "$\\le$",
  "≥": "$\\ge$",
  "²": "$^2$",
  "√": "$\\surd$",
  Δ: "$\\Delta$",
  ε: "$\\varepsilon$",
};

const escapeLatex = (text: string): string =>
  text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/[^\w ]|_/gu, (character) => COMMANDS[character] ?? character.replace(/[&%$#_{}]/, "\\$&"));

const latexCell = (cell: PageCell): string =>
  typeof cell === "string" ? escapeLatex(cell) : `\\textbf{${escapeLatex(cell.text)}}`;

/** A table to `\input` in a document that loads booktabs. */
export function latexTable({ name, title, caption, columns, rows, textColumns = 1 }: PageTable): string {
  const line = (cells: readonly PageCell[]): string => `    ${cells.map(latexCell).join(" & ")} \\\\`;
  return [
    "% Needs \\usepackage{booktabs}.",
    "\\begin{table}",
    "  \\centering",
    `  \\caption{${escapeLatex(`${title}. ${caption}`)}}`,
    `  \\label{tab:${name}}`,
    `  \\begin{tabular}{${columns.map((_, index) => (index < textColumns ? "l" : "r")).join("")}}`,
    "    \\toprule",
    line(columns),
    "    \\midrule",
    ...rows.map(line),
    "    \\bottomrule",
    "  \\end{tabular}",
    "\\end{table}\n",
  ].join("\n");
}
