import type { Pipeline } from "../../estimators/regression/pipeline.ts";
import { writeTextFile } from "../tables/text-file.ts";

export const MODEL_FORMAT = "mpiwan-model";
export const MODEL_VERSION = 1;

/** A typed array is stored as `{ "float64": BASE64 }`, little-endian: exact, and far quicker than decimal digits. */
export const ARRAY_TYPES = { float64: Float64Array, int32: Int32Array, uint16: Uint16Array } as const;

function packArrays(_: string, value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return value;
  const type = Object.entries(ARRAY_TYPES).find(([, constructor]) => value instanceof constructor)?.[0];
  if (!type) throw new TypeError(`A model file can't hold a ${value.constructor.name}.`);
  return { [type]: Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64") };
}

/** Saves plain data, with any models in it, as versioned JSON; packed with gzip if the name ends in .gz. */
export function saveModelFile(path: string, kind: string, content: object): void {
  writeTextFile(
    path,
    `${JSON.stringify({ format: MODEL_FORMAT, version: MODEL_VERSION, kind, ...content }, packArrays)}\n`,
  );
}

/** Saves a model that `fit` made. */
export const saveModel = (path: string, pipeline: Pipeline): void => saveModelFile(path, "regression", { pipeline });
