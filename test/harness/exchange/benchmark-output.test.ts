import fc from "fast-check";
import { expect, test } from "vitest";
import { parseBenchmarkOutput } from "../../../harness/exchange/benchmark-output.ts";
import { impliedRttMs } from "../../../harness/records/imported.ts";
import { InputError } from "../../../harness/records/input-error.ts";
import { IMB, OSU } from "./benchmark-samples.ts";

const meansOf = (text) => parseBenchmarkOutput(text, "out.txt")?.means;
const SEEDED = { seed: 1, numRuns: 200 };

test("IMB gives PingPong and two-process Sendrecv, and says what it left out", () => {
  expect(parseBenchmarkOutput(IMB, "out.txt")).toEqual({
    means: [
      { timeKind: "imb-pingpong", messageBytes: 0, seconds: 0.04651025, calls: 200 },
      { timeKind: "imb-pingpong", messageBytes: 1024, seconds: 0.0465335, calls: 200 },
      { timeKind: "imb-sendrecv", messageBytes: 8, seconds: 0.0466, calls: 150 },
    ],
    notes: [
      "out.txt:10: PingPong has no time for 65536 bytes (time-out).",
      "out.txt: left out the tables of PingPing, Sendrecv on 4 processes.",
    ],
  });
});

test("osu_latency's time is half a round trip, and a bandwidth is not read as one", () => {
  expect(meansOf(OSU).map(({ messageBytes, seconds }) => [messageBytes, impliedRttMs(seconds)])).toEqual([
    [1, 11.0024],
    [2, 11.0055],
  ]);
  expect(() => meansOf(OSU.slice(OSU.indexOf("# OSU MPI Band")))).toThrow("got only OSU MPI Bandwidth Test");
});

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["empty lines", (text) => text.replaceAll("\n", "\n\n")],
  ["tabs", (text) => text.replace(/ {2,}/g, "\t")],
  ["no-break spaces", (text) => text.replaceAll(" ", "\u00A0")],
  ["terminal colours", (text) => text.replace(/^.+$/gm, "\x1b[32m$&\x1b[0m")],
  ["capitals", (text) => text.toUpperCase()],
  ["mpirun --tag-output", (text) => text.replace(/^/gm, "[1,0]<stdout>:")],
  ["srun --label", (text) => text.replace(/^/gm, " 0: ")],
])("%s changes nothing", (_name, change) => {
  for (const text of [IMB, OSU]) expect(meansOf(change(text))).toEqual(meansOf(text));
});

test("a table is not benchmark output, even under such a title", () => {
  expect(meansOf("# Benchmarking results\nrtt_ms,seconds\n1,2\n")).toBeUndefined();
});

test("any table of sizes and times is read back exactly", () => {
  const row = fc.tuple(fc.nat(2 ** 30), fc.nat(2 ** 31 - 1));
  fc.assert(
    fc.property(fc.array(row, { minLength: 1 }), (rows) => {
      const lines = rows.map(([bytes, hundredths]) => `${bytes} ${(hundredths / 100).toFixed(2)}`);
      const means = meansOf(["# OSU MPI Latency Test v5.8", "# Size Latency (us)", ...lines].join("\n"));
      expect(means.map(({ messageBytes, seconds }) => [messageBytes, Math.round(seconds * 1e8)])).toEqual(rows);
    }),
    SEEDED,
  );
});

test("output that is cut off anywhere gives the rows before the cut or a refusal, never a wrong time", () => {
  for (const text of [IMB, OSU]) {
    for (let length = 0; length < text.length; length++) {
      let means = [];
      try {
        means = meansOf(text.slice(0, length)) ?? [];
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
      expect(means).toEqual(meansOf(text).slice(0, means.length));
    }
  }
});
