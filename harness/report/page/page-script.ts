import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { shippedPath } from "../../records/shipped.ts";

/** D3, Plot and the drawing code as the text of scripts, so that the page can draw a figure at any width offline. */
export function pageScripts(): { libraries: string; own: string } {
  const plot = createRequire(import.meta.url).resolve("@observablehq/plot");
  const d3 = createRequire(plot).resolve("d3");
  const bundle = (entry: string, name: string): string => readFileSync(join(dirname(entry), "../dist", name), "utf8");
  return {
    libraries: `${bundle(d3, "d3.min.js")}\n${bundle(plot, "plot.umd.min.js")}`,
    own: readFileSync(shippedPath("dist/harness/report/page/in-browser.js"), "utf8"),
  };
}
