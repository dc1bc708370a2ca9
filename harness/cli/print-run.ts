import type { Command } from "commander";
import type { RunResult } from "../campaign/run-campaign.ts";
import { printResult } from "./print.ts";

/** Prints how a run ended, and fails the command unless every cell is valid. */
export function printRun(command: Command, result: RunResult): void {
  const { total, valid, invalid } = result.progress;
  printResult(command, result, ({ folder, state }) => {
    const summary = `${folder}: ${valid} of ${total} cells valid${invalid > 0 ? `, ${invalid} invalid` : ""}.`;
    if (valid === total) return summary;
    return `${summary} ${state === "complete" ? "" : `The run was ${state}. `}The same command takes up the rest.`;
  });
  if (valid < total) process.exitCode = 1;
}
