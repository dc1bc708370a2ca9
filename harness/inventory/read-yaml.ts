import { Composer, isMap, isScalar, isSeq, Lexer, LineCounter, Parser, visit, type Document, type Node } from "yaml";
import type { z } from "zod";
import { InputError } from "../records/input-error.ts";
import { readTextFile } from "../tables/text-file.ts";
import { folded, type Path } from "./as-typed.ts";
import { checkInput } from "./check-input.ts";

const MAX_YAML_MEBIBYTES = 1;
const MAX_NESTING = 32;

/** Where the deepest part of the path that is in the file begins. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.findLast((item) => folded(String(item.key)) === folded(String(key)))
      : undefined;
    const start = pair ? pair.key : isSeq(node) ? node.items[Number(key)] : undefined;
    if (!start) break;
    offset = (start as Node).range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

/** In `[0,1, 10]` YAML sees three numbers, where a writer with decimal commas meant two. */
function findDecimalComma(document: Document, text: string): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Seq(_key, list) {
      const source = text.slice(list.range?.[0], list.range?.[1]);
      const numbers = list.flow && list.items.every((item) => isScalar(item) && /^\d/.test(item.source ?? ""));
      if (numbers && /\d,\d/.test(source) && /,\s+\d|;/.test(source)) offset ??= list.range?.[0];
    },
  });
  return offset;
}

function parseDocuments(text: string, file: string, lines: LineCounter): Document[] {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  const tokens = [];
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_NESTING) throw new InputError(`${file}: YAML may nest at most ${MAX_NESTING} deep.`);
  }
  return [...new Composer({ merge: true }).compose([...tokens, ...parser.end()], true, text.length)];
}

export function parseYaml<T>(schema: z.ZodType<T>, text: string, file: string): T {
  const lines = new LineCounter();
  const [document, another] = parseDocuments(text, file, lines) as [Document, ...Document[]];
  const at = (offset = 0): string => `${file}:${lines.linePos(offset).line}`;
  const [error] = document.errors;
  if (error) throw new InputError(`${at(error.pos[0])}: expected YAML. ${error.message}.`);
  if (another?.contents && !(isScalar(another.contents) && another.contents.value === null)) {
    throw new InputError(`${at(another.range?.[0])}: expected one YAML document, found a second.`);
  }
  const comma = findDecimalComma(document, text);
  if (comma !== undefined) {
    throw new InputError(
      `${at(comma)}: this list is ambiguous, as only some commas have a space after them. Write it as [0.1, 1, 10].`,
    );
  }
  let value: unknown;
  try {
    // Through JSON, so that an alias that contains itself is refused here.
    value = JSON.parse(
      JSON.stringify(document.toJS(), (_key, item: unknown) =>
        typeof item === "number" && !Number.isFinite(item) ? String(item) : item,
      ),
    );
  } catch (cause) {
    throw new InputError(`${file}: expected plain YAML. ${(cause as Error).message.split("\n")[0]}.`);
  }
  return checkInput(schema, value, (path) => at(offsetOf(document, path)));
}

/** Text pasted from a web page or a mail has no-break spaces, which look like spaces to everyone but YAML. */
const withPlainSpacing = (text: string): string => text.replaceAll("\u00A0", " ").replace(/\r\n?/g, "\n");

/** The one reader of campaigns and inventories. */
export const readYaml = <T>(schema: z.ZodType<T>, file: string): T =>
  parseYaml(schema, withPlainSpacing(readTextFile(file, MAX_YAML_MEBIBYTES)), file);
