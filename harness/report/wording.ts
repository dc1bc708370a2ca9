import { extent } from "../../estimators/linalg/statistics.ts";

const signed = (text: string): string => text.replace(/^-(?=[0.]+$)/, "").replace("-", "−");

export const fixed = (value: number, decimals: number): string => signed(value.toFixed(decimals));

/** Three significant digits, or all of a larger whole number. */
export const rounded = (value: number): string =>
  signed(String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3))));

export const counted = (count: number, noun: string): string =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;

/** "3 to 5", or "3" if they read the same. */
export function span(values: readonly number[], format: (value: number) => string = rounded): string {
  const { least, most } = extent(values);
  return format(least) === format(most) ? format(least) : `${format(least)} to ${format(most)}`;
}

export function formatBytes(bytes: number): string {
  if (bytes > 0 && bytes % 2 ** 20 === 0) return `${bytes / 2 ** 20} MiB`;
  return bytes > 0 && bytes % 1024 === 0 ? `${bytes / 1024} KiB` : `${bytes} B`;
}

/** The values that are stated, each once. */
export const stated = <T>(values: readonly (T | undefined)[]): T[] =>
  [...new Set(values)].filter((value) => value !== undefined);

export const ascending = (values: readonly (number | undefined)[]): number[] => stated(values).sort((a, b) => a - b);
