import { expect, test } from "vitest";
import { latexTable } from "../../../../harness/report/page/latex.ts";

test("a table is booktabs, and its text can't become a command", () => {
  const rows = [["[a]_b \\input{x} & 5 % $~^#\n\nc", { text: "−1.5", bold: true }]];
  const tex = latexTable({
    kind: "table",
    name: "t",
    title: "Δ",
    caption: "In ms².",
    columns: ["name", "value"],
    rows,
  });
  expect(tex).toContain(String.raw`\caption{$\Delta$. In ms$^2$.}`);
  expect(tex).toContain(String.raw`\begin{tabular}{lr}`);
  expect(tex).toContain(
    String.raw`{[}a]\_b \textbackslash{}input\{x\} \& 5 \% \$\textasciitilde{}\textasciicircum{}\# c & \textbf{$-$1.5} \\`,
  );
});
