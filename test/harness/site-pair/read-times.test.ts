import { expect, test } from "vitest";
import { MOST_TIMES, parseTimes } from "../../../harness/site-pair/read-times.ts";

test.each([
  ["a time a line", "0.093\n1.5\n"],
  ["CRLF, a remark and empty lines", "# from the June runs\r\n\r\n0.093\r\n\r\n1.5"],
  ["decimal commas", "0,093\n1,5\n"],
  ["one line", "0.093, 1.5"],
  ["one line with no spaces", "0.093,1.5"],
  ["units", "93 ms\n1.5s\n"],
  ["a title", "Execution times\n0.093\n1.5\n"],
  ["a heading with a unit", "Time (ms)\n93\n1500\n"],
  ["a table", "repeat;Seconds\n1;0,093\n2;1,5\n"],
])("%s gives the same times", (_form, text) => {
  expect(parseTimes(text, "times.txt")).toEqual([0.093, 1.5]);
});

test.each([
  ["", /times.txt: expected execution times, got an empty file/],
  ["0.1\n\n-2\n", /times.txt:3: seconds must be a number from 0/],
  ["1 0.093\n2 1.5\n", /times.txt:1/],
  ["Times in milliseconds\n93\n", /unit other than seconds/],
  ["# usec\n93\n", /unit other than seconds/],
  ["repeat\n1\n2\n", /expected one column named seconds/],
  ["size,latency\n1,93\n", /expected one column named seconds/],
])("%j is refused with its cause", (text, message) => {
  expect(() => parseTimes(text, "times.txt")).toThrow(message);
});

test("a list past the limit is refused", () => {
  expect(() => parseTimes("1\n".repeat(MOST_TIMES + 1), "times.txt")).toThrow(/at most 100000 times/);
});
