import type { z } from "zod";
import { InputError } from "../records/input-error.ts";
import { readTextFile } from "../tables/text-file.ts";
import { ARRAY_TYPES, MODEL_FORMAT, MODEL_VERSION } from "./save-model.ts";

const MOST_MEBIBYTES = 400;

/** A model file of the right format and version, whose content is not yet checked. */
export interface ModelFile {
  readonly path: string;
  readonly kind: string;
  readonly content: unknown;
}

function unpackArrays(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  for (const [type, constructor] of Object.entries(ARRAY_TYPES)) {
    const text = (value as Record<string, unknown>)[type];
    if (typeof text === "string") return new constructor(new Uint8Array(Buffer.from(text, "base64")).buffer);
  }
  return value;
}

export function readModelFile(path: string): ModelFile {
  const text = readTextFile(path, MOST_MEBIBYTES);
  let content: { format?: unknown; version?: unknown; kind?: unknown } | null;
  try {
    content = JSON.parse(text, unpackArrays) as typeof content;
  } catch (error) {
    throw new InputError(`${path}: expected a model file, got damaged or no JSON (${(error as Error).message}).`);
  }
  if (content?.format !== MODEL_FORMAT || typeof content.kind !== "string")
    throw new InputError(`${path}: expected a model file, with "format": "${MODEL_FORMAT}", got other JSON.`);
  if (content.version !== MODEL_VERSION)
    throw new InputError(
      `${path}: expected a model of version ${MODEL_VERSION}, got ${JSON.stringify(content.version)}.`,
    );
  return { path, kind: content.kind, content };
}

/** Checks a file's kind and content. Build the schema from those in model-schema.ts. */
export function parseModelFile<T>(file: ModelFile, kind: string, schema: z.ZodType<T>): T {
  if (file.kind !== kind) throw new InputError(`${file.path}: expected a ${kind} model, got a ${file.kind} model.`);
  const parsed = schema.safeParse(file.content);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new InputError(`${file.path}: the model is damaged at ${path.join(".") || "its top"}: ${message}.`);
}
