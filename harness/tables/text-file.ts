import { closeSync, openSync, readSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import { InputError } from "../records/input-error.ts";

const MEBIBYTE = 2 ** 20;

const reason = (error: unknown): string => {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
};

/** Reads in pieces, because a pipe does not tell its size. Gives nothing for a file over the limit. */
function readUpTo(path: string, mostBytes: number): Buffer | undefined {
  const { size } = statSync(path);
  if (size > mostBytes) return undefined;
  const file = openSync(path, "r");
  try {
    const pieces: Buffer[] = [];
    for (let total = 0; total <= mostBytes;) {
      const piece = Buffer.allocUnsafe(Math.max(size - total, 65_536));
      const length = readSync(file, piece);
      if (length === 0) return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
      pieces.push(piece.subarray(0, length));
      total += length;
    }
    return undefined;
  } finally {
    closeSync(file);
  }
}

/** The text of a UTF-8 file, unpacked if its name ends in .gz. The limit applies to the unpacked size. */
export function readTextFile(path: string, mostMebibytes: number): string {
  const maxOutputLength = mostMebibytes * MEBIBYTE;
  try {
    const bytes = readUpTo(path, maxOutputLength);
    if (bytes) {
      const unpacked = /\.gz$/i.test(path) ? gunzipSync(bytes, { maxOutputLength }) : bytes;
      return new TextDecoder("utf-8", { fatal: true }).decode(unpacked);
    }
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA")
      throw new InputError(`${path}: expected UTF-8 text, got another encoding or binary data. Save it as UTF-8.`);
    if (code.startsWith("Z_")) throw new InputError(`${path}: expected gzip data, got ${message}.`);
    if (code !== "ERR_BUFFER_TOO_LARGE") throw new InputError(`${path}: can't read it: ${reason(error)}.`);
  }
  throw new InputError(`${path}: expected at most ${mostMebibytes} MiB, got more.`);
}

/** Writes the whole file or leaves the old one as it was. Packs it if its name ends in .gz. */
export function writeTextFile(path: string, text: string | Uint8Array): void {
  const content = /\.gz$/i.test(path) ? gzipSync(text) : text;
  let draft: string | undefined;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    // Renaming over /dev/stdout or a pipe would replace it.
    if (existing && !existing.isFile()) return writeFileSync(path, content);
    const destination = existing ? realpathSync(path) : path;
    draft = `${destination}.${process.pid}.part`;
    writeFileSync(draft, content, { mode: existing?.mode });
    renameSync(draft, destination);
  } catch (error) {
    if (draft) rmSync(draft, { force: true });
    const badPath = ["ENOENT", "ENOTDIR", "EISDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
    throw new (badPath ? InputError : Error)(`${path}: can't write it: ${reason(error)}.`);
  }
}
