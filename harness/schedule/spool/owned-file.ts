import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { z } from "zod";

const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = fs.constants;
/** Room for the largest campaign file, as JSON. */
const MAX_BYTES = 2 * 2 ** 20;

export interface OwnedFile<T> {
  readonly value: T;
  readonly stats: fs.Stats;
}

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** Eight hexadecimal digits. They need only differ, and node:crypto is slow to load. */
export const randomName = (): string => (2 ** 32 + Math.floor(Math.random() * 2 ** 32)).toString(16).slice(1);

function parse<T>(text: string, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The parser's own message would quote the file.
    throw new Error("it is not JSON");
  }
  const { data, error } = schema.safeParse(value);
  if (error) throw new Error(`its ${error.issues[0]!.path.join(".") || "content"} is not valid in format version 1`);
  return data;
}

/** Reads JSON that any user may have put there, along with who did. Gives nothing if there is no such file. */
export function readOwnedFile<T>(file: string, schema: z.ZodType<T>): OwnedFile<T> | undefined {
  let descriptor: number;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    descriptor = fs.openSync(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw errorCode(error) === "ELOOP" ? new Error("it is a symbolic link") : error;
  }
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a plain file");
    if (stats.mode & 0o022) throw new Error("others than its owner may write to it");
    if (stats.size > MAX_BYTES) throw new Error("it is over 2 MiB");
    const bytes = Buffer.allocUnsafe(stats.size);
    return { value: parse(bytes.toString("utf8", 0, fs.readSync(descriptor, bytes)), schema), stats };
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Makes the renames in a folder outlast a power cut. */
export function syncFolder(folder: string): void {
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Writes the whole file or none of it, for all to read whatever the umask. A link in its place is not followed. */
export function writeOwnedFile(file: string, value: unknown, { durable = true } = {}): void {
  const text = `${JSON.stringify(value)}\n`;
  const draft = join(dirname(file), `.${randomName()}.part`);
  try {
    if (Buffer.byteLength(text) > MAX_BYTES) throw new Error("it would be over 2 MiB");
    fs.writeFileSync(draft, text, { flag: "wx", mode: 0o644, flush: durable });
    fs.chmodSync(draft, 0o644);
    fs.renameSync(draft, file);
    if (durable) syncFolder(dirname(file));
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw new Error(`Can't write ${file}: ${(error as Error).message}.`, { cause: error });
  }
}

/** A folder that is not there yet holds nothing. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw new Error(`Can't read ${folder}: ${(error as Error).message}.`, { cause: error });
  }
}
