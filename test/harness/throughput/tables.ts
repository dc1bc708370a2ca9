import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { shippedPath } from "../../../harness/records/shipped.ts";
import { readTextFile } from "../../../harness/tables/text-file.ts";
import { scratchFolder } from "../../run-cli.ts";

export const TRAIN = shippedPath("runs/throughput/train.csv.gz");
export const TEST = shippedPath("runs/throughput/test.csv.gz");

/** The header and first rows of a kept table. */
export const headOf = (path, rows) =>
  `${readTextFile(path, 10)
    .split("\n", rows + 1)
    .join("\n")}\n`;

export function scratchFile(text, name = "sessions.csv") {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}
