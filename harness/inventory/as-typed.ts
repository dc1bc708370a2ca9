import { z } from "zod";
import { unitFactor } from "../tables/units.ts";

export type Path = readonly PropertyKey[];

/** A fault that the schema alone would miss or explain badly. */
export class TypingFault extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

function asNumber(text: string, path: Path): unknown {
  if (/\d,\d/.test(text)) {
    throw new TypingFault(path, `is ambiguous: "${text}" has a comma. Write decimals with a point and lists as [1, 2]`);
  }
  const [, digits, suffix] = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(\S*)$/i.exec(text.trim()) ?? [];
  // MB/s would be bytes.
  if (digits === undefined || /B(?:\/s|ps)$/.test(suffix!)) return text;
  const key = path.findLast((part) => typeof part === "string" && part !== "from" && part !== "to");
  const factor = suffix === "" ? 1 : unitFactor(String(key), suffix!);
  return typeof factor === "number" ? Number((Number(digits) * factor).toPrecision(15)) : text;
}

export const folded = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
const matching = <T>(names: readonly T[], typed: string): T | undefined =>
  names.find((name) => folded(String(name)) === folded(typed));

function sharedPairs(a: string, b: string): number {
  const pairs = (name: string): string[] =>
    Array.from({ length: name.length + 1 }, (_, at) => `^${name}$`.slice(at, at + 2));
  const [ours, theirs] = [pairs(folded(a)), pairs(folded(b))];
  return (2 * ours.filter((pair) => theirs.includes(pair)).length) / (ours.length + theirs.length);
}

function unknownKey(key: string, known: readonly string[], path: Path): TypingFault {
  const nearest = known.toSorted((a, b) => sharedPairs(key, b) - sharedPairs(key, a))[0];
  const advice = nearest && sharedPairs(key, nearest) >= 0.4 ? `Did you mean ${nearest}? ` : "";
  return new TypingFault([...path, key], `is not a known key. ${advice}The keys here are ${known.join(", ")}`);
}

const isMapping = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function asObject(shape: z.core.$ZodShape, value: Readonly<Record<string, unknown>>, path: Path): unknown {
  const known = Object.keys(shape);
  const result = new Map<string, unknown>();
  for (const [typed, item] of Object.entries(value)) {
    const key = matching(known, typed);
    if (key === undefined) throw unknownKey(typed, known, path);
    if (result.has(key)) throw new TypingFault([...path, typed], `repeats the key ${key}`);
    result.set(key, asTyped(shape[key]!, item, [...path, key]));
  }
  return Object.fromEntries(result);
}

function asUnion(union: z.ZodUnion, value: unknown, path: Path): unknown {
  if (union instanceof z.ZodDiscriminatedUnion && isMapping(value)) {
    const { discriminator } = union.def;
    const tag = value[matching(Object.keys(value), discriminator) ?? discriminator];
    const chosen = (union.options as readonly z.ZodObject[]).find(({ shape }) => {
      const tagSchema = shape[discriminator] as z.ZodType;
      return tagSchema.safeParse(asTyped(tagSchema, tag, path)).success;
    });
    return chosen ? asTyped(chosen, value, path) : value;
  }
  const chosen = union.options.find((option) => option instanceof z.ZodObject === isMapping(value));
  return chosen ? asTyped(chosen, value, path) : value;
}

/**
 * Rewrites a value as people type it into the form that the schema wants: keys and names in any letter case, numbers
 * with their units, and a list of one as a scalar. What it can't make sense of is left for the schema to refuse.
 */
export function asTyped(schema: z.core.$ZodType, value: unknown, path: Path = []): unknown {
  if (value === null || value === undefined) return value;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    return asTyped(schema.unwrap(), value, path);
  }
  if (schema instanceof z.ZodPipe) return asTyped(schema.in, value, path);
  if (schema instanceof z.ZodUnion) return asUnion(schema, value, path);
  if (schema instanceof z.ZodArray) {
    return (Array.isArray(value) ? value : [value]).map((item, at) => asTyped(schema.element, item, [...path, at]));
  }
  if (schema instanceof z.ZodTuple && Array.isArray(value)) {
    return value.map((item, at) => asTyped(schema.def.items[at] ?? z.unknown(), item, [...path, at]));
  }
  if (schema instanceof z.ZodObject && isMapping(value)) return asObject(schema.shape, value, path);
  if (schema instanceof z.ZodRecord && isMapping(value)) {
    const entries = Object.entries(value).map(([key, item]) => [key, asTyped(schema.valueType, item, [...path, key])]);
    return Object.fromEntries(entries);
  }
  if (schema instanceof z.ZodString && typeof value === "number") return String(value);
  if (typeof value !== "string") return value;
  if (schema instanceof z.ZodNumber) return asNumber(value, path);
  if (schema instanceof z.ZodEnum) return matching(schema.options, value) ?? value;
  if (schema instanceof z.ZodLiteral) return matching([...schema.values], value) ?? value;
  return value;
}
