import type { Command } from "commander";

export interface GlobalOptions {
  readonly inventory?: string;
  readonly json?: boolean;
}

export const globalOptions = (command: Command): GlobalOptions => command.optsWithGlobals();

/** Names and messages come from files and other hosts; none of them may steer the terminal. */
export const plainText = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");

/** Prints a command's result on standard output, as JSON under `--json`. */
export function printResult<T>(command: Command, result: T, asText: (result: T) => string): void {
  console.log(globalOptions(command).json ? JSON.stringify(result, undefined, 2) : plainText(asText(result)));
}

/** Progress and warnings go to standard error. */
export function printNote(message: string): void {
  console.error(plainText(message));
}

/** Aligns a table whose first row is the header; the first `textColumns` go left and the rest right. */
export function formatTable(rows: readonly (readonly string[])[], textColumns = 1): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column]!) : cell.padStart(widths[column]!);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  const minutes = Math.round(whole / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
