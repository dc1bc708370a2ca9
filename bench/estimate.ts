import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { mean, median, rootMeanSquareError } from "../estimators/linalg/statistics.ts";
import { lossInterval } from "../estimators/link/drop-count.ts";
import { estimateEachTime } from "../estimators/link/time-model.ts";
import type { Interval } from "../estimators/link/trace.ts";
import { formatTable } from "../harness/cli/print.ts";
import { estimateCells } from "../harness/site-pair/from-run.ts";
import { openModels } from "../harness/site-pair/model-file.ts";
import { BUDGET_SECONDS, type MeasuredLink, measureLinks } from "./estimate/measure.ts";

interface Answer {
  readonly rttMs: Interval;
  readonly lossPercent: Interval | null;
}
interface Judged {
  readonly link: MeasuredLink;
  readonly rttMs: Interval;
  readonly lossPercent: Interval;
}

const DECADES = [0.001, 0.01, 0.1, 1, 10, 20];

/** Ping's least RTT, and its round-trip loss shared between the two directions, with the binomial's interval. */
function pingAnswer({ ping }: MeasuredLink): Answer {
  const [, sent, received] = /(\d+) packets transmitted, (\d+) received/.exec(ping)!.map(Number) as number[];
  const [, least, average] = /= ([\d.]+)\/([\d.]+)\//.exec(ping)!.map(Number) as number[];
  const { value, low, high } = lossInterval({ drops: sent! - received!, packets: sent! });
  const oneWay = (percent: number): number => 100 * (1 - Math.sqrt(1 - percent / 100));
  return {
    rttMs: { value: least!, low: least! - 1, high: average! },
    lossPercent: { value: oneWay(value), low: oneWay(low), high: oneWay(high) },
  };
}

function score(all: readonly Judged[], fromPercent = 0, toPercent = Infinity) {
  const judged = all.filter(({ link }) => link.lossPercent >= fromPercent && link.lossPercent < toPercent);
  const share = (holds: (each: Judged) => boolean): number => 100 * mean(judged.map((each) => Number(holds(each))));
  const rmse = (target: "rttMs" | "lossPercent"): number =>
    rootMeanSquareError(
      judged.map((each) => each[target].value),
      judged.map(({ link }) => link[target]),
    );
  const coverage = (target: "rttMs" | "lossPercent"): number =>
    share((each) => each[target].low <= each.link[target] && each.link[target] <= each[target].high);
  const within = (factor: number): number =>
    share(({ link, lossPercent }) => Math.abs(Math.log(lossPercent.value / link.lossPercent)) <= Math.log(factor));
  const span = median(judged.map(({ lossPercent: { low, high } }) => Math.min(1e9, high / low || 1e9)));
  return {
    links: judged.length,
    rmse,
    coverage,
    within,
    span,
    high: median(judged.map((each) => each.lossPercent.high)),
  };
}

function printDecades(name: string, judged: readonly Judged[]): void {
  const header = [
    "Loss (%)",
    "Links",
    "RTT RMSE",
    "Loss RMSE",
    "In 1.5x",
    "In 2x",
    "RTT held",
    "Loss held",
    "Median span",
  ];
  const row = (from: number, to: number): string[] => {
    const { links, rmse, within, coverage, span, high } = score(judged, from, to === 20 ? Infinity : to);
    const percents = [within(1.5), within(2), coverage("rttMs"), coverage("lossPercent")].map(
      (each) => `${each.toFixed(0)} %`,
    );
    const width = span < 1000 ? `${span.toFixed(2)}x` : `below ${high.toPrecision(2)} %`;
    return [
      `${from} to ${to}`,
      `${links}`,
      rmse("rttMs").toFixed(2),
      rmse("lossPercent").toFixed(3),
      ...percents,
      width,
    ];
  };
  const rows = [...DECADES.slice(1).map((to, index) => row(DECADES[index]!, to)), row(0.1, 20), row(0.001, 20)];
  console.log(`${name}\n${formatTable([header, ...rows])}\n`);
}

function printTargets(links: readonly MeasuredLink[], counters: readonly Judged[], timing: readonly Judged[]): void {
  const atMost = (what: string, value: number, most: number) =>
    [what, value, `at most ${most}`, value <= most] as const;
  const atLeast = (what: string, value: number, least: number) =>
    [what, value, `at least ${least}`, value >= least] as const;
  const each = (name: string, judged: readonly Judged[], points: number, factor: number) => [
    atMost(`${name}RTT RMSE (ms)`, score(judged).rmse("rttMs"), 1),
    atMost(`${name}Loss RMSE from 0.1 % (points)`, score(judged, 0.1).rmse("lossPercent"), points),
    atLeast(`${name}Within ${factor}x from 0.1 % (%)`, score(judged, 0.1).within(factor), 95),
    atLeast(`${name}RTT intervals that hold (%)`, score(judged).coverage("rttMs"), 85),
    atLeast(`${name}Loss intervals that hold (%)`, score(judged).coverage("lossPercent"), 85),
    atMost(`${name}Median span from 1 %`, score(judged, 1).span, 1.5),
  ];
  const seconds = links.map(({ commandSeconds }) => commandSeconds);
  const targets = [
    ...each("", counters, 0.5, 1.5),
    ...each("Timing only: ", timing, 1, 2),
    atMost("Longest command (s)", Math.max(...seconds), BUDGET_SECONDS + 10),
  ];
  console.log(
    formatTable(targets.map(([what, value, goal, met]) => [what, value.toPrecision(3), goal, met ? "met" : "missed"])),
  );
  const overTcp = links.filter(({ transport }) => transport === "tcp").length;
  console.log(
    `The median command took ${median(seconds).toFixed(1)} s; ${overTcp} of ${links.length} fell back to tcp.`,
  );
}

/** `estimate` on fresh links, beside ping and the paper's GPR-F. MPIWAN_BENCH_FOLDER keeps the links, and resumes. */
export async function run(): Promise<void> {
  const kept = process.env["MPIWAN_BENCH_FOLDER"];
  const folder = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), "mpiwan-bench-"));
  mkdirSync(folder, { recursive: true });
  try {
    const [links, paper] = [await measureLinks(folder), openModels().times()];
    const judge = (name: string, answer: (link: MeasuredLink) => Answer | undefined): Judged[] => {
      const judged = links.flatMap((link) => {
        const { rttMs, lossPercent } = answer(link) ?? {};
        return rttMs && lossPercent ? { link, rttMs, lossPercent } : [];
      });
      printDecades(name, judged);
      return judged;
    };
    const counters = judge("estimate", (link) => estimateCells(link.run).cells[0]);
    const timing = judge("estimate --timing-only", (link) => estimateCells(link.run, { timingOnly: true }).cells[0]);
    judge("ping, 5 a second for as long", pingAnswer);
    judge(
      "The paper's GPR-F, from one time",
      ({ callSeconds }) => estimateEachTime(paper, callSeconds === undefined ? [] : [callSeconds])[0],
    );
    printTargets(links, counters, timing);
  } finally {
    if (!kept) rmSync(folder, { recursive: true });
  }
}
