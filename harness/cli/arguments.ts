import { InvalidArgumentError } from "commander";

/** An option's parser for a number in a range. */
export function numberFrom(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (Number.isFinite(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      `Expected a number ${most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`}.`,
    );
  };
}

export function integerFrom(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    const value = numberFrom(least, most)(text);
    if (Number.isInteger(value)) return value;
    throw new InvalidArgumentError("Expected a whole number.");
  };
}

/** An option's parser for one that may be given several times. */
export const repeated = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];
