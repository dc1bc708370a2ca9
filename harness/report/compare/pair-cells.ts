import { mean } from "../../../estimators/linalg/statistics.ts";
import type { TimeKind } from "../../records/imported.ts";
import { cellResults, type Run } from "../../store/read-run.ts";
import {
  inPaperOrder,
  measuredOf,
  settingOf,
  timeKindOf,
  timesOf,
  type Setting,
  type Times,
} from "../../store/rows.ts";

export interface PairSetting extends Partial<Setting> {
  readonly time_kind: TimeKind;
}

interface Connection {
  readonly setting: PairSetting;
  readonly times: readonly Times[];
  /** Unknown for an import. */
  readonly plannedRepeats: number | undefined;
  readonly emulated: boolean;
}

export interface Side {
  /** Each connection's mean time a call. */
  readonly seconds: readonly number[];
  readonly censoredRepeats: number;
}

/** The connections of two runs under one setting. */
export interface CellPair {
  readonly setting: PairSetting;
  readonly a: Side;
  readonly b: Side;
  readonly emulated: boolean;
}

export interface Pairing {
  readonly pairs: readonly CellPair[];
  readonly onlyInA: readonly PairSetting[];
  readonly onlyInB: readonly PairSetting[];
  /** True if a run made more calls on a connection than the other, so that only its first ones count. */
  readonly shortened: boolean;
}

/** The probe's clock prints microseconds, so 0 means less than that; a log needs it positive. */
const LEAST_SECONDS = 1e-9;

function connectionsOf(run: Run): Connection[] {
  return inPaperOrder(cellResults(run)).flatMap(({ cell, valid }) => {
    const times = valid ? timesOf(valid.observation) : [];
    if (times.length === 0) return [];
    const { congestion_control } = measuredOf(cell, valid!.observation);
    const setting = { ...settingOf(cell), congestion_control, time_kind: timeKindOf(cell) };
    const plannedRepeats = "repeats" in cell.workload ? cell.workload.repeats : undefined;
    return [{ setting, times, plannedRepeats, emulated: cell.condition !== undefined }];
  });
}

/** A key need not match if each run has one value of it, and it is congestion control or one run is silent on it. */
function keysToMatch(a: readonly Connection[], b: readonly Connection[]): (keyof PairSetting)[] {
  return (Object.keys(a[0]?.setting ?? {}) as (keyof PairSetting)[]).filter((key) => {
    const values = [a, b].map((run) => new Set(run.map(({ setting }) => setting[key])));
    if (values.some(({ size }) => size > 1)) return true;
    return key !== "congestion_control" && !values.some((each) => each.has(undefined));
  });
}

export function pairCells(runA: Run, runB: Run): Pairing {
  const runs = [connectionsOf(runA), connectionsOf(runB)] as const;
  const keys = keysToMatch(...runs);
  const bySetting = new Map<string, { setting: PairSetting; sides: [Connection[], Connection[]] }>();
  runs.forEach((connections, side) => {
    for (const connection of connections) {
      const entries = keys.map((key) => [key, connection.setting[key]] as const);
      const id = JSON.stringify(entries.map(([, value]) => value));
      if (!bySetting.has(id)) {
        bySetting.set(id, { setting: Object.fromEntries(entries) as unknown as PairSetting, sides: [[], []] });
      }
      bySetting.get(id)!.sides[side]!.push(connection);
    }
  });

  let shortened = false;
  const all = [...bySetting.values()];
  const shared = all.filter(({ sides }) => sides.every(({ length }) => length > 0));
  const pairs = shared.map(({ setting, sides }) => {
    // A connection's first calls are in slow start, so means over different numbers of calls would differ.
    const lengths = sides.map((side) =>
      side.reduce((most, { plannedRepeats, times }) => Math.max(most, plannedRepeats ?? times.length), 0),
    );
    shortened ||= lengths[0] !== lengths[1];
    const [a, b] = sides.map((side): Side => {
      const kept = side.map(({ times }) => times.slice(0, Math.min(...lengths)));
      return {
        seconds: kept.map((times) => Math.max(LEAST_SECONDS, mean(times.map(({ seconds }) => seconds)))),
        censoredRepeats: kept.flat().filter(({ censored }) => censored).length,
      };
    });
    return { setting, a: a!, b: b!, emulated: sides.some((side) => side[0]!.emulated) };
  });
  const lackedBy = (side: 0 | 1): PairSetting[] =>
    all.filter(({ sides }) => sides[side].length === 0).map(({ setting }) => setting);
  return { pairs, onlyInA: lackedBy(1), onlyInB: lackedBy(0), shortened };
}
