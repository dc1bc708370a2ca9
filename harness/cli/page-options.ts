import type { Command } from "commander";
import { WIDTH_RANGE_MM } from "../report/page/figure.ts";
import { numberFrom } from "./arguments.ts";

/** The options of a command that writes a page, under the names of `PageOptions`. */
export const withPageOptions = (command: Command): Command =>
  command
    .option("--figures <folder>", "also write each figure as SVG and CSV, and each table as LaTeX and CSV")
    .option("--width-mm <n>", "the width of exported figures (default: 180)", numberFrom(...WIDTH_RANGE_MM));
