import type { Condition } from "../../drivers/emulator/condition.ts";
import type { RankTrace, TcpInfo } from "../../drivers/mpi/trace.ts";
import { missingSegments } from "../../estimators/link/count-loss.ts";
import type { DropCount } from "../../estimators/link/drop-count.ts";
import { lossAround } from "../../estimators/link/estimate-link.ts";
import { readLoss } from "../../estimators/link/read-trace.ts";
import type { Attempt } from "../records/attempt.ts";
import type { Cell } from "../records/cell.ts";
import { InputError } from "../records/input-error.ts";
import type { Manifest } from "../records/manifest.ts";
import type { Reading } from "../records/reading.ts";
import { repeatsOf } from "../records/sendrecv.ts";
import { cellResults, readRun, type Run } from "../store/read-run.ts";
import { describeSetting, inPaperOrder, measuredRttMs, settingOf } from "../store/rows.ts";
import type { Estimate } from "./estimate.ts";
import { estimateFromLoopMeans } from "./from-loop-means.ts";
import { estimateFromProbe, lossDetail } from "./from-probe.ts";
import { estimateFromTimes } from "./from-times.ts";
import { type Models, openModels } from "./model-file.ts";
import { hostSetting } from "./host-setting.ts";

export interface ModelOptions {
  /** The file of a model made by `calibrate`; by default the shipped one. */
  readonly model?: string | undefined;
  /** Leaves the sockets' counters out, as the paper does. */
  readonly timingOnly?: boolean | undefined;
}

export interface CellEstimate extends Estimate {
  readonly cell: string;
  /** The cell in words. */
  readonly label: string;
  /** What the emulator was set to. No estimate looks at it. */
  readonly condition?: Condition | undefined;
}

export interface RunEstimates {
  readonly cells: readonly CellEstimate[];
  readonly notes: readonly string[];
}

function droppedBetween(sender: RankTrace, receiver: RankTrace): DropCount {
  const total = (sockets: readonly TcpInfo[], name: "dataSegmentsOut" | "dataSegmentsIn" | "retransmits"): number =>
    sockets.reduce((sum, socket) => sum + (socket[name] ?? NaN), 0);
  const growth = ({ tcpBefore, tcpAfter }: RankTrace, name: Parameters<typeof total>[1]): number =>
    total(tcpAfter, name) - total(tcpBefore, name);
  const [sent, received] = [growth(sender, "dataSegmentsOut"), growth(receiver, "dataSegmentsIn")];
  // What is unacknowledged here may simply be on its way.
  return missingSegments({ sent, received, retransmitted: growth(sender, "retransmits"), unacknowledged: 0 });
}

/** A Sendrecv cell was not made to be estimated from, but it has a few timed round trips and its sockets' counters. */
function estimateFromCounters(
  reading: Reading,
  [first, second]: readonly [RankTrace, RankTrace],
): Estimate | undefined {
  const counts = { forward: droppedBetween(first, second), reverse: droppedBetween(second, first) };
  if (!(counts.forward.packets > 0 && counts.reverse.packets > 0)) return undefined;
  const [loss, value] = [readLoss("counters", counts, 1), measuredRttMs(reading)];
  return {
    rttMs: { value, low: Math.max(0, value - 1), high: Math.max(...reading.rttSamplesMs) },
    lossPercent: lossAround(loss),
    basis: "cell counters",
    loss: lossDetail(loss),
    congestionControl: first.tcpAfter[0]?.congestionControl,
    notes: [],
  };
}

/** The estimate from one valid attempt; none for a bulk transfer, whose drops are largely its own doing. */
export function estimateAttempt(
  manifest: Pick<Manifest, "links">,
  { workload }: Cell,
  attempt: Attempt,
  options: { readonly models: Models; readonly timingOnly?: boolean | undefined },
): Estimate | undefined {
  const { observation } = attempt;
  const fromTimes = (repeats: readonly { seconds: number }[]): Estimate | undefined => {
    if (repeats.length === 0) return undefined;
    const times = repeats.map(({ seconds }) => seconds);
    const messageBytes = "messageBytes" in workload ? workload.messageBytes : undefined;
    if (workload.kind === "imported" && workload.timeKind !== "call")
      return estimateFromLoopMeans(times.map((seconds) => ({ seconds, messageBytes: messageBytes ?? Infinity })));
    const { times: _each, ...estimate } = estimateFromTimes(options.models.times(), times, messageBytes);
    return estimate;
  };
  if (observation.kind === "imported") return fromTimes(observation.repeats);
  if (observation.kind === "sendrecv") {
    const counted = options.timingOnly ? undefined : estimateFromCounters(observation.reading, observation.ranks);
    return counted ?? fromTimes(repeatsOf(observation.ranks));
  }
  if (observation.kind !== "site-pair" || workload.kind !== "site-pair") return undefined;
  const timingOnly = options.timingOnly ?? workload.timingOnly ?? false;
  const [first, second] = manifest.links.findLast(({ link }) => link === attempt.link)?.hosts ?? [];
  const estimate = estimateFromProbe(
    options.models.link(),
    observation.trace,
    hostSetting(manifest, attempt),
    timingOnly,
  );
  return { ...estimate, hosts: first && second && [first.name, second.name] };
}

/** An estimate for each valid cell of a run. */
export function estimateCells(source: string | Run, options: ModelOptions = {}): RunEstimates {
  const run = typeof source === "string" ? readRun(source) : source;
  const settled = { models: openModels(options.model), timingOnly: options.timingOnly };
  const cells = inPaperOrder(cellResults(run)).flatMap(({ cell, valid }) => {
    const estimate = valid && estimateAttempt(run.manifest, cell, valid, settled);
    return estimate
      ? { cell: cell.id, label: describeSetting(settingOf(cell)) || cell.id, condition: cell.condition, ...estimate }
      : [];
  });
  if (cells.length === 0)
    throw new InputError(`${run.folder}: expected a valid site-pair, sendrecv or imported cell, got none.`);
  const notes = [...run.damage];
  const left = run.manifest.cells.length - cells.length;
  if (left > 0) notes.push(`Left out ${left} of ${run.manifest.cells.length} cells, which have no valid attempt.`);
  if (run.manifest.name === "paper" && cells.some(({ basis }) => basis === "execution times"))
    notes.push(
      "The paper's estimators learnt from the shipped run `paper`. For their accuracy, use `mpiwan evaluate`.",
    );
  return { cells, notes };
}
