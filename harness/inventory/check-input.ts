import type { z } from "zod";
import { InputError } from "../records/input-error.ts";
import { asTyped, TypingFault, type Path } from "./as-typed.ts";

type Issue = z.core.$ZodIssue;

const KINDS: Readonly<Record<string, string>> = {
  int: "a whole number",
  number: "a number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a mapping of keys to values",
  record: "a mapping of names to entries",
};

const pathName = (path: Path): string =>
  path.map((key, at) => (typeof key === "number" ? `[${key}]` : `${at > 0 ? "." : ""}${String(key)}`)).join("") ||
  "the file";

/** What the value must be, for the checks that carry no wording of their own. */
const expectation: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type":
      return KINDS[issue.expected] ?? issue.expected;
    case "invalid_value":
      return `one of ${issue.values.map(String).join(", ")}`;
    case "invalid_union":
      return Array.isArray(issue["options"]) ? `one of ${issue["options"].join(", ")}` : "of another form";
    case "invalid_format":
      return `a valid ${issue.format}`;
    case "too_small":
    case "too_big": {
      const bound = issue.code === "too_small" ? `at least ${issue.minimum}` : `at most ${issue.maximum}`;
      if (issue.origin === "array") return `a list of ${bound} value(s)`;
      return issue.origin === "string" ? `${bound} character(s) long` : bound;
    }
    default:
      return undefined;
  }
};

/** Of a union's alternatives, the one of the right kind says what is really wrong. */
function innermost(issue: Issue): Issue {
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return issue;
  const firsts = issue.errors.map((issues) => issues[0]!);
  const best = firsts.find((each) => each.path.length > 0 || each.code !== "invalid_type") ?? firsts[0]!;
  return innermost({ ...best, path: [...issue.path, ...best.path] });
}

function explain({ path, message }: Issue, root: unknown): string {
  const found = path.reduce((value, key) => (value as Record<PropertyKey, unknown> | null | undefined)?.[key], root);
  if (found === undefined) return `${pathName(path)} is missing; it must be ${message}`;
  // Someone may have typed the secret itself where its variable's name belongs.
  if (String(path.at(-1)).endsWith("Env")) return `${pathName(path)} must be ${message}`;
  const text = found === null ? "nothing" : typeof found === "number" ? String(found) : JSON.stringify(found);
  const shown = text.replace(/\/\/[^\s"]*@/g, "//…@");
  return `${pathName(path)} must be ${message}, got ${shown.length > 80 ? `${shown.slice(0, 80)}…` : shown}`;
}

/** Checks a value from a user. `place` says where a part of it is, such as `campaign.yaml:3`. */
export function checkInput<T>(schema: z.ZodType<T>, value: unknown, place: (path: Path) => string): T {
  let typed: unknown;
  try {
    typed = asTyped(schema, value);
  } catch (error) {
    if (!(error instanceof TypingFault)) throw error;
    throw new InputError(`${place(error.path)}: ${pathName(error.path)} ${error.message}.`);
  }
  const { data, error } = schema.safeParse(typed, { error: expectation });
  if (!error) return data;
  const lines = error.issues.slice(0, 10).map(innermost);
  throw new InputError(lines.map((issue) => `${place(issue.path)}: ${explain(issue, typed)}.`).join("\n"));
}
