import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file or folder that comes with the package, such as `runs/paper`. */
export const shippedPath = (path: string): string => fileURLToPath(import.meta.resolve(`#package/${path}`));

export const { version: MPIWAN_VERSION } = JSON.parse(readFileSync(shippedPath("package.json"), "utf8")) as {
  readonly version: string;
};
