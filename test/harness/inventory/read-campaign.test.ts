import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readCampaign } from "../../../harness/inventory/read-campaign.ts";
import { parseYaml } from "../../../harness/inventory/read-yaml.ts";
import { campaignSchema } from "../../../harness/records/campaign.ts";
import { InputError } from "../../../harness/records/input-error.ts";
import { scratchFolder } from "../../run-cli.ts";

const parse = (text) => parseYaml(campaignSchema, text, "c.yaml");
const CLEAN = "name: x\nrttMs: [0, 93]\nlossPercent: [0.1]\nlossDistribution: [gaussian]\nmessageBytes: [32768]\n";

function readSaved(content) {
  const file = join(scratchFolder(), "c.yaml");
  writeFileSync(file, content);
  return readCampaign(file);
}

test.each([
  ["CRLF and a BOM", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["no-break spaces and bare CRs", CLEAN.replaceAll(" ", "\u00A0").replaceAll("\n", "\r")],
  ["blank lines, a comment and document marks", `# Title\n---\n\n${CLEAN}\n\n---\n`],
  [
    "other letter case",
    "Name: x\nRTTms: [0, 93]\nloss_percent: [0.1]\nLossDistribution: [Gaussian]\nmessage-bytes: [32768]",
  ],
  ["units", "name: x\nrttMs: [0ms, 0.093 s]\nlossPercent: [0.1%]\nlossDistribution: [gaussian]\nmessageBytes: [32KiB]"],
  [
    "scalars for lists of one",
    'name: x\nrttMs: [0,93]\nlossPercent: "0.1"\nlossDistribution: gaussian\nmessageBytes: 32768',
  ],
])("a campaign with %s reads as the clean one", (_what, text) => {
  expect(readSaved(text)).toEqual(parse(CLEAN));
});

test.each([
  ["name: x\nrttMs: 1\nlossPercent: [1, 10, 120]", "c.yaml:3: lossPercent[2] must be at most 100, got 120."],
  ["name: x\nrttMs:\n  - 1\n  - -5", "c.yaml:4: rttMs[1] must be at least 0, got -5."],
  ["name: x\nrttMs: 5%", 'c.yaml:2: rttMs[0] must be a number, got "5%".'],
  ["name: x\nrttMs: .inf", "rttMs[0] must be a number"],
  ["name: x\nrttMs: 1\nrateMbps: 10MB/s", 'rateMbps[0] must be a number, got "10MB/s"'],
  ["name: x\nrepeats: 2.5", "c.yaml:2: repeats must be a whole number, got 2.5."],
  ["name: x\nrepeats:", "c.yaml:2: repeats must be a number, got nothing."],
  ["name: x\nrttMs: []", "rttMs must be a list of at least 1 value(s), got []."],
  ["name: x\nrttMs: [1, 1]", "rttMs must be a list with no value twice"],
  ["name: x\nrttMs: 1\nlossPercnt: 1", "c.yaml:3: lossPercnt is not a known key. Did you mean lossPercent?"],
  ["name: x\nrttMs: 1\nrtt_ms: 2", "c.yaml:3: rtt_ms repeats the key rttMs."],
  [
    "name: x\nrttMs: 1\nlossDistribution: normal",
    'must be one of periodic, uniform, poisson, gaussian, bursty, got "normal"',
  ],
  ["name: x\nrttMs: 1\nlossPercent: 0,5", 'c.yaml:3: lossPercent[0] is ambiguous: "0,5" has a comma.'],
  ["name: x\nrttMs: 1\nlossPercent: [0,5, 10]", "c.yaml:3: this list is ambiguous"],
  ["name: x\nlossPercent: 1", "c.yaml:2: lossPercent must be left out when there is no rttMs"],
  ["name: x\nrttMs: {from: 1, to: 9}", "rttMs must be a list, unless `sample` says how many cells to draw"],
  ["name: x\nsample: 5\nrttMs: {from: 0, to: 9, scale: log}", "a range that starts above 0"],
  ["name: x\ncongestionControl: 'cubic; reboot'", "congestionControl[0] must be a name such as cubic or bbr"],
  ["rttMs: 1", "c.yaml:1: name is missing; it must be text."],
  ["", "c.yaml:1: the file must be a mapping of keys to values, got nothing."],
  ["name: x\nrttMs: [1, 2\nseed: 1", /c\.yaml:\d: expected YAML/],
  ["name: x\n---\nname: y", "c.yaml:2: expected one YAML document, found a second."],
  ["name: x\nrttMs: &a [*a]", "expected plain YAML"],
  [`name: ${"[".repeat(200_000)}`, "may nest at most 32 deep"],
])("fault %# is refused with its place and cause", (text, message) => {
  expect(() => parse(text)).toThrow(InputError);
  expect(() => parse(text)).toThrow(message);
});

test("a congestion control is the kernel's name in any letter case", () => {
  expect(parse("name: x\ncongestionControl: [CUBIC, Bbr]").congestionControl).toEqual(["cubic", "bbr"]);
});

test("aliases that multiply, and a file past the limit, are refused", () => {
  const layers = Array.from(
    { length: 9 },
    (_, at) => `k${at + 1}: &k${at + 1} [${Array(9).fill(`*k${at}`).join(", ")}]`,
  );
  expect(() => parse(`k0: &k0 [1]\n${layers.join("\n")}`)).toThrow(/alias/i);
  expect(() => readSaved(`${CLEAN}#${"x".repeat(2 ** 20)}`)).toThrow("at most 1 MiB");
});

test("any campaign survives being written as YAML", () => {
  const values = (max) => fc.uniqueArray(fc.double({ min: 0, max, noNaN: true }), { minLength: 1, maxLength: 4 });
  const campaigns = fc.record({
    name: fc.string({ minLength: 1 }),
    rttMs: values(10_000),
    lossPercent: values(100),
    seed: fc.integer(),
  });
  fc.assert(
    fc.property(campaigns, (campaign) => {
      expect(parse(stringify(campaign))).toMatchObject(campaign);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a damaged campaign is read or refused, and never crashes the reader", () => {
  const junk = fc.string({ unit: fc.constantFrom(..."[]{}:,&*!|>'\"%#-?<. \n\t01e".split("")), maxLength: 6 });
  const outcome = (text) => {
    try {
      return parse(text) && "read";
    } catch (error) {
      return error.name;
    }
  };
  fc.assert(
    fc.property(fc.nat(CLEAN.length), fc.nat(8), junk, (at, cut, text) => {
      expect(["read", "InputError"]).toContain(outcome(CLEAN.slice(0, at) + text + CLEAN.slice(at + cut)));
    }),
    { seed: 1, numRuns: 1500 },
  );
});
