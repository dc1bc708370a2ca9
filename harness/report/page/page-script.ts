import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { shippedPath } from "../../records/shipped.ts";

/** In the order of their imports. */
const OWN_MODULES = [
  "estimators/linalg/statistics",
  ...["figure", "escape-markup", "scales", "series", "lettering", "draw-figure", "in-browser"].map(
    (name) => `harness/report/page/${name}`,
  ),
];

/** D3, Plot and the drawing code as the text of scripts, so that the page can draw a figure at any width offline. */
export function pageScripts(): { libraries: string; own: string } {
  const plot = createRequire(import.meta.url).resolve("@observablehq/plot");
  const d3 = createRequire(plot).resolve("d3");
  const bundle = (entry: string, name: string): string => readFileSync(join(dirname(entry), "../dist", name), "utf8");
  const own = OWN_MODULES.map((name) => readFileSync(shippedPath(`dist/${name}.js`), "utf8"));
  return {
    libraries: `${bundle(d3, "d3.min.js")}\n${bundle(plot, "plot.umd.min.js")}`,
    own: own.join("\n").replace(/^import .*$/gm, ""),
  };
}
