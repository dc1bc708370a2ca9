import { InvalidArgumentError } from "commander";
import { describeEstimate, describeLoss, describeRtt } from "../site-pair/describe.ts";
import { digits, type Estimate } from "../site-pair/estimate.ts";
import type { RunEstimates } from "../site-pair/from-run.ts";
import { unitFactor } from "../tables/units.ts";
import { describeThroughput } from "../throughput/describe.ts";
import { formatTable } from "./print.ts";

/** An option's parser for a time such as 20, 20s or 2min. */
export function budgetSeconds(text: string): number {
  const [, number, unit] = /^\s*(\d*\.?\d+)\s*([a-z]*)\s*$/i.exec(text) ?? [];
  const seconds = Number(number) * (unitFactor("seconds", unit === "m" ? "min" : unit || "s") ?? NaN);
  if (seconds >= 1 && seconds <= 3600) return seconds;
  throw new InvalidArgumentError("Expected a time from 1s to 1h, such as 20s or 2min.");
}

function memberTable({ members: { rttMs, lossPercent } = {} }: Estimate): string {
  const names = Object.keys(rttMs ?? lossPercent ?? {});
  if (names.length === 0) return "The learners were not used: these are plain counts.";
  const cell = (value: number | undefined): string => (value === undefined ? "-" : digits(value, 5));
  const rows = names.map((name) => [name.toUpperCase(), cell(rttMs?.[name]), cell(lossPercent?.[name])]);
  return formatTable([["Method", "RTT (ms)", "Loss (%)"], ...rows]);
}

export function estimateText(estimate: Estimate & { run?: string | undefined }, showMembers: boolean): string {
  const { hosts, notes, run, throughput } = estimate;
  const title = `${hosts ? `Between ${hosts[0]} and ${hosts[1]}` : `From ${estimate.basis}`}, with 90 % intervals:`;
  return [
    [title, ...describeEstimate(estimate)].join("\n"),
    showMembers && memberTable(estimate),
    throughput && describeThroughput(throughput),
    [...notes, ...(run ? [`To see this again: mpiwan estimate --from ${run}`] : [])].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function cellsText({ cells, notes }: RunEstimates, showMembers: boolean): string {
  const rows = cells.map(({ label, rttMs, lossPercent, loss }) => {
    const way = loss && loss.direction !== "both" ? `, ${loss.direction}` : "";
    return [label, describeRtt(rttMs), describeLoss(lossPercent, loss?.upperBoundOnly) + way];
  });
  const common = cells[0]!.notes.filter((note) => cells.every((cell) => cell.notes.includes(note)));
  const hasOwn = cells.some((cell) => cell.notes.length > common.length);
  return [
    formatTable([["Cell", "RTT (90 % interval)", "Loss (90 % interval)"], ...rows], 3),
    ...(showMembers ? cells.map((cell) => `${cell.label}\n${memberTable(cell)}`) : []),
    [...notes, ...common, ...(hasOwn ? ["Some cells have notes of their own, which --json shows."] : [])].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
