import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../harness/records/input-error.ts";
import { booleanColumn, holdsNumbers, numberColumn, textColumn } from "../../../harness/tables/columns.ts";
import { parseTable, readTable } from "../../../harness/tables/read-table.ts";
import { formatCsv, writeCsv } from "../../../harness/tables/write-csv.ts";
import { scratchFolder } from "../../run-cli.ts";

const NAMES = ["law", "rtt_ms", "loss_percent"];
const contents = (table) => [
  textColumn(table, "law"),
  [...numberColumn(table, "rtt_ms")],
  [...numberColumn(table, "loss_percent", { least: 0, most: 100 })],
];
const read = (text) => contents(parseTable(text, "t.csv", NAMES));
const numbers = (name, ...cells) => [...numberColumn(parseTable([name, ...cells].join("\n"), "t.csv"), name)];

const SAVED = {
  plain: "law,rtt_ms,loss_percent\npoisson,93,0.1\nuniform,1.125,20\n",
  "CRLF and spaces": "law, rtt_ms, loss_percent\r\npoisson, 93, 0.1\r\nuniform, 1.125, 20",
  "semicolons and decimal commas": "law;rtt_ms;loss_percent\npoisson;93;0,1\nuniform;1,125;20\n",
  "quoted decimal commas": 'law,rtt_ms,loss_percent\npoisson,93,"0,1"\nuniform,"1,125",20\n',
  "tabs and other spellings": "LAW\tRTT (ms)\tLoss %\nPoisson\t93\t0.1\nUNIFORM\t1.125\t20\n",
  "a title and empty rows": 'A, b, c, d, "e\n;;\nlaw;rtt_ms;loss_percent;\n\npoisson;93;0.1;\n;;\nuniform;1.125;20;\n',
  units: "law,rtt_ms,loss_percent\npoisson,93ms,0.1%\nuniform,0.001125 s,20 %\n",
  "joined files": "law,rtt_ms,loss_percent\npoisson,93,0.1\n# next\nlaw,rtt_ms,loss_percent\nuniform,1.125,20\n",
  "a code fence and stray marks": "```\nlaw,rtt_ms,loss_percent\nPoisson.,93,0.1\nｕniform,1.125,20\n```\n",
  "an index column": ",law,rtt_ms,loss_percent\n0,poisson,93,0.1\n1,uniform,1.125,20\n",
};

test.each(Object.entries(SAVED))("reads a table saved with %s", (_, text) => {
  expect(read(text)).toEqual([
    ["poisson", "uniform"],
    [93, 1.125],
    [0.1, 20],
  ]);
});

test.each([
  ["a,93,0.1\n\nb,x,1", 't.csv:4: rtt_ms must be a number, got "x".'],
  ['"a\nb",93,0.1\nb,1,120', 't.csv:4: loss_percent must be a number from 0 to 100, got "120".'],
  ["a,,1", "t.csv:2: rtt_ms must be a number, got an empty cell."],
  ["a,0x10,1", "t.csv:2: rtt_ms must be a number"],
  ["a,1e999,1", "t.csv:2: rtt_ms must be a number"],
  ["a,5%,1", "in a unit that fits its name"],
  ['a,"1,234",1', "reads two ways"],
  ["a,93,0,1", "t.csv:2: expected 3 cells, as in the header on line 1, got 4."],
  ["a,93", "t.csv:2: expected 3 cells"],
  ['a,1,1\n"b,2,2\nc,3,3', "t.csv:3: expected a quoted cell to end"],
  ["", "expected rows below the header"],
])("refuses the rows %j", (rows, message) => {
  expect(() => read(`law,rtt_ms,loss_percent\n${rows}`)).toThrow(message);
});

test("names a missing or doubled column", () => {
  expect(() => read("law,rtt,loss_percent\na,1,1")).toThrow('named rtt_ms in the header, got only "law", "rtt"');
  expect(() => read("law,rtt_ms,rtt_ms,loss_percent\na,1,2,1")).toThrow("got 2 (columns 2 and 3)");
});

test("tells a thousands mark from a decimal mark by the other cells", () => {
  expect(numbers("x", "1,234", "0.5")).toEqual([1234, 0.5]);
  expect(numbers("x", "1.234", "0,5")).toEqual([1234, 0.5]);
  expect(numbers("x", "1,234", "0,5", "1.234,5", "1 234,5", "−2,5e-3")).toEqual([1.234, 0.5, 1234.5, 1234.5, -0.0025]);
  expect(numbers("x", "1.234", "5")).toEqual([1.234, 5]);
});

test("converts a unit to the one in the column's name", () => {
  expect(numbers("rtt_s", "93ms")).toEqual([0.093]);
  expect(numbers("loss_rate", "0.1%")).toEqual([0.001]);
  expect(numbers("message_bytes", "32 KiB")).toEqual([32_768]);
  expect(numbers("goodput_Mbps", "10 Gbps")).toEqual([10_000]);
});

test("reads flags and optional numbers, and keeps a column with one slip numeric", () => {
  const table = parseTable("flag,x,y\nTRUE,1,1\nfalse,NA,2\n1,,3o.", "t.csv");
  expect(booleanColumn(table, "flag")).toEqual([true, false, true]);
  expect([...numberColumn(table, "x", { optional: true })]).toEqual([1, NaN, NaN]);
  expect([holdsNumbers(table, "flag"), holdsNumbers(table, "y")]).toEqual([false, true]);
});

test("reads files with a byte-order mark or gzip, and refuses what is not UTF-8", () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "bom.csv"), `\uFEFF${SAVED.plain}`);
  writeCsv(join(folder, "t.csv.gz"), parseTable(SAVED.plain, "t.csv"));
  writeFileSync(join(folder, "wide.csv"), `\uFEFF${SAVED.plain}`, "utf16le");
  expect(contents(readTable(join(folder, "bom.csv")))).toEqual(read(SAVED.plain));
  expect(contents(readTable(join(folder, "t.csv.gz")))).toEqual(read(SAVED.plain));
  expect(() => readTable(join(folder, "wide.csv"))).toThrow("Save it as UTF-8");
  expect(() => readTable(join(folder, "none.csv"))).toThrow("no such file");
});

test("refuses a table past a limit", () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "big.csv"), "");
  truncateSync(join(folder, "big.csv"), 129 * 2 ** 20);
  writeFileSync(join(folder, "big.csv.gz"), Buffer.concat(Array(129).fill(gzipSync(Buffer.alloc(2 ** 20)))));
  expect(() => readTable(join(folder, "big.csv"))).toThrow("at most 128 MiB");
  expect(() => readTable(join(folder, "big.csv.gz"))).toThrow("at most 128 MiB");
  expect(() => read(`x\n${"1\n".repeat(1_000_001)}`)).toThrow("at most 1000000 rows");
  expect(() => read(`${"x,".repeat(1001)}\n1`)).toThrow("at most 1000 columns");
});

test("writes text so that a spreadsheet shows it and does not run it", () => {
  const rows = [["=1+1", "@x", "-2+3", "-2.5", -1, 'a "b"', "a;=b", null, NaN, true]];
  expect(formatCsv({ columns: ["+x"], rows })).toBe(`'+x\n'=1+1,'@x,'-2+3,-2.5,-1,"a ""b""","a;=b",,,true\n`);
});

test("reads back any numbers and labels that it wrote", () => {
  const label = fc.stringMatching(/^[a-z][a-z ,;"\n|\t]*[a-z]$/);
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
  const property = fc.property(fc.array(fc.tuple(label, number, fc.nat(100)), { minLength: 1 }), (rows) => {
    const table = parseTable(formatCsv({ columns: NAMES, rows }), "t.csv", NAMES);
    const columns = [table.rows.map(([text]) => text), ...contents(table).slice(1)];
    expect(columns).toEqual(NAMES.map((_, column) => rows.map((row) => row[column])));
  });
  fc.assert(property, { seed: 1 });
});

test("any text gives finite numbers or an input error", () => {
  const piece = fc.constantFrom(...'019.,;"\n\r\t -e%#x'.split(""), "ms", "a,1,1\n");
  const property = fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
    try {
      return read(`law,rtt_ms,loss_percent\n${pieces.join("")}`)
        .slice(1)
        .flat()
        .every(Number.isFinite);
    } catch (error) {
      return error instanceof InputError;
    }
  });
  expect(fc.check(property, { seed: 1, numRuns: 2000 }).counterexample).toBeNull();
});
