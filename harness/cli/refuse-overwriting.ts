import { statSync } from "node:fs";
import { InputError } from "../records/input-error.ts";

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => statSync(path, { throwIfNoEntry: false }));
  return first?.isFile() === true && first.ino === second?.ino && first.dev === second.dev;
}

/** Refuses an output, named by `option`, that is one of the inputs under any name. */
export function refuseOverwriting(inputs: readonly string[], out: string, option: string): void {
  if (inputs.some((input) => isSameFile(input, out))) {
    throw new InputError(`${out}: ${option} must not be the table that is being fitted.`);
  }
}
