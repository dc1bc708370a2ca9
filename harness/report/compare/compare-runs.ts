import { compareSamples, type Ratio } from "../../../estimators/comparison/compare-samples.ts";
import { mean } from "../../../estimators/linalg/statistics.ts";
import { rowsByValue } from "../../estimation/evaluation.ts";
import { InputError } from "../../records/input-error.ts";
import { cellRows } from "../../store/cell-rows.ts";
import type { Run } from "../../store/read-run.ts";
import { describeSetting, requireRepeats } from "../../store/rows.ts";
import { figureNote, provenanceOf } from "../provenance.ts";
import { counted } from "../wording.ts";
import { pairCells, type CellPair, type Pairing, type PairSetting, type Side } from "./pair-cells.ts";

export interface CompareOptions {
  /** A change of less than this is no difference; 1 by default. */
  readonly tolerancePercent?: number | undefined;
}

export interface SideSummary {
  /** The geometric mean, over connections, of their mean time a call. */
  readonly seconds: number;
  readonly connections: number;
  readonly censoredRepeats: number;
}

export interface CellComparison extends Ratio {
  readonly label: string;
  readonly setting: PairSetting;
  readonly a: SideSummary;
  readonly b: SideSummary;
}

export interface GroupComparison extends Ratio {
  readonly label: string;
  readonly cells: number;
}

/** Ratios are B's time over A's. */
export interface Comparison {
  readonly a: { readonly folder: string; readonly description: string };
  readonly b: { readonly folder: string; readonly description: string };
  readonly tolerancePercent: number;
  /** How many cells and groups differ. */
  readonly differences: number;
  readonly cells: readonly CellComparison[];
  /** All the cells first, and then those that share a value of one setting. */
  readonly groups: readonly GroupComparison[];
  readonly onlyInA: readonly string[];
  readonly onlyInB: readonly string[];
  /** The facts that differ. */
  readonly provenance: readonly { readonly fact: string; readonly a: string | null; readonly b: string | null }[];
  readonly notes: readonly string[];
}

/** An attempt is valid with its RTT up to 1 ms off, which moves a call by half of that or more. */
const EMULATOR_TOLERANCE_SECONDS = 0.0005;
const GROUPED_BY = ["loss_percent", "rtt_ms", "distribution", "message_bytes", "congestion_control"] as const;
const MOST_GROUPS_A_SETTING = 24;

const labelOf = (setting: PairSetting): string =>
  describeSetting(setting) + (setting.time_kind === "call" ? "" : `, ${setting.time_kind}`);

function groupsOf(pairs: readonly CellPair[]): { label: string; members: number[] }[] {
  const groups = GROUPED_BY.flatMap((key) => {
    const values = pairs.map(({ setting }) => setting[key]);
    const found = [...rowsByValue(values, pairs.keys())].filter(
      ([value, { length }]) => value !== undefined && length > 1 && length < pairs.length,
    );
    if (found.length > MOST_GROUPS_A_SETTING) return [];
    return found.map(([value, members]) => ({ label: describeSetting({ [key]: value }), members }));
  });
  return [{ label: "all cells", members: [...pairs.keys()] }, ...groups];
}

const summarise = ({ seconds, censoredRepeats }: Side): SideSummary => ({
  seconds: Math.exp(mean(seconds.map(Math.log))),
  connections: seconds.length,
  censoredRepeats,
});

function notesOn({ pairs, onlyInA, onlyInB, shortened }: Pairing): string[] {
  const censored = pairs.filter(({ a, b }) => a.censoredRepeats + b.censoredRepeats > 0).length;
  return [
    onlyInA.length > 0 && `Left out ${counted(onlyInA.length, "cell")} that only A measured.`,
    onlyInB.length > 0 && `Left out ${counted(onlyInB.length, "cell")} that only B measured.`,
    shortened && "The runs made different numbers of calls on a connection; only as many as both made count.",
    censored > 0 && `Censored calls count at their lower bound, in ${counted(censored, "cell")}.`,
  ].filter((note) => note !== false);
}

/** Compares two runs' times cell by cell and over groups of cells, with a connection as the unit of chance. */
export function compareRuns(runA: Run, runB: Run, { tolerancePercent = 1 }: CompareOptions = {}): Comparison {
  if (!(tolerancePercent >= 0)) throw new InputError(`The tolerance must be at least 0, got ${tolerancePercent}.`);
  for (const run of [runA, runB]) requireRepeats(run, "compared");
  const pairing = pairCells(runA, runB);
  const { pairs, onlyInA, onlyInB } = pairing;
  if (pairs.length === 0) {
    const has = ([first]: readonly PairSetting[]): string =>
      first ? `such cells as "${labelOf(first)}"` : "no valid cell";
    throw new InputError(
      `Expected two runs with a measured cell in common. ${runA.folder} has ${has(onlyInA)}; ${runB.folder} has ${has(onlyInB)}.`,
    );
  }
  const groups = groupsOf(pairs);
  const samples = pairs.map(({ setting, a, b, emulated }) => ({
    a: a.seconds,
    b: b.seconds,
    tolerance: Math.max(
      tolerancePercent / 100,
      emulated ? EMULATOR_TOLERANCE_SECONDS / mean([...a.seconds, ...b.seconds]) : 0,
    ),
    kin: `${setting.loss_percent}`,
  }));
  const ratios = compareSamples(
    samples,
    groups.map(({ members }) => members),
  );

  const describe = (run: Run) => {
    const cells = cellRows(run);
    return { side: { folder: run.folder, description: figureNote(run, cells) }, facts: provenanceOf(run, cells) };
  };
  const [a, b] = [describe(runA), describe(runB)];
  return {
    a: a.side,
    b: b.side,
    tolerancePercent,
    differences: [...ratios.pairs, ...ratios.groups].filter(({ different }) => different).length,
    cells: pairs.map((pair, index) => ({
      label: labelOf(pair.setting),
      setting: pair.setting,
      a: summarise(pair.a),
      b: summarise(pair.b),
      ...ratios.pairs[index]!,
    })),
    groups: groups.map(({ label, members }, index) => ({ label, cells: members.length, ...ratios.groups[index]! })),
    onlyInA: onlyInA.map(labelOf),
    onlyInB: onlyInB.map(labelOf),
    provenance: [...new Set([...a.facts.keys(), ...b.facts.keys()])]
      .map((fact) => ({ fact, a: a.facts.get(fact) ?? null, b: b.facts.get(fact) ?? null }))
      .filter((each) => each.a !== each.b),
    notes: [...runA.damage, ...runB.damage, ...notesOn(pairing)],
  };
}
