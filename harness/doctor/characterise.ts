import { DIRECTIONS, type Direction, type Loss, type LossDistribution } from "../../drivers/emulator/condition.ts";
import type { Emulator } from "../../drivers/emulator/emulator.ts";
import { dropPositions } from "../../drivers/emulator/loss-schedule.ts";
import type { Ends } from "../../drivers/mpi/endpoint.ts";
import { pingPath, sendTrain } from "../../drivers/mpi/packet-train.ts";
import { excessDrops } from "../campaign/check-loss.ts";
import { fault, warning, type Checklist } from "./checklist.ts";
import { describeGaps, followSameLaw, gapsBetween, type Gaps } from "./gaps.ts";

const ADDED_RTTS_MS = [2, 20, 200];
const PINGS = 7;
const TOLERANCE_MS = 0.5;
const PACKETS = 50_000;
/** A train that is too fast for a host loses packets of its own. */
const PACKETS_PER_SECOND = [100_000, 25_000, 5000];
const REFERENCE_DROPS = 5000;

export interface DelayProfile {
  readonly addedRttMs: number;
  readonly forwardMs: number;
  readonly reverseMs: number;
}

export interface LossProfile {
  readonly distribution: LossDistribution;
  readonly direction: Direction;
  readonly requestedPercent: number;
  readonly sentPackets: number;
  readonly droppedPackets: number;
  readonly gaps: Gaps;
  /** Whether the gaps could have come from mpiwan's own law of that name. */
  readonly followsOurLaw: boolean;
}

/** What an emulator was seen to do. It is filled as the measurements come, so a failure keeps the earlier ones. */
export interface Characterisation {
  readonly delays: DelayProfile[];
  readonly losses: LossProfile[];
}

export interface Patient {
  readonly list: Checklist;
  readonly driver: string;
  readonly ends: Ends;
  readonly emulator: Emulator;
}

/** The least time each way, with the offset between the hosts' clocks in both. */
async function oneWayTimes({ list, ends, emulator }: Patient, addedRttMs: number) {
  await emulator.setDelay({ addedRttMs });
  const pings = await pingPath(ends, PINGS, list.signal);
  return {
    outward: Math.min(...pings.map(({ outwardMs }) => outwardMs)),
    back: Math.min(...pings.map(({ rttMs, outwardMs }) => rttMs - outwardMs)),
  };
}

/** The clear path is timed before and after each setting, which takes out the clocks' offset and steady drift. */
export async function characteriseDelay(patient: Patient, { delays }: Characterisation): Promise<void> {
  let before = await oneWayTimes(patient, 0);
  for (const addedRttMs of ADDED_RTTS_MS) {
    const [delayed, after] = [await oneWayTimes(patient, addedRttMs), await oneWayTimes(patient, 0)];
    const added = (way: "outward" | "back"): number => delayed[way] - (before[way] + after[way]) / 2;
    const [forwardMs, reverseMs] = [added("outward"), added("back")];
    delays.push({ addedRttMs, forwardMs, reverseMs });
    const message = `Set to add ${addedRttMs} ms, it added ${forwardMs.toFixed(2)} forward and ${reverseMs.toFixed(2)} back.`;
    patient.list.note(patient.driver, "delay", message, [
      Math.abs(forwardMs + reverseMs - addedRttMs) > 2 * TOLERANCE_MS &&
        fault(message, "Check that both ports are cabled into this path, and send the saved report if they are."),
      Math.abs(forwardMs - reverseMs) > 2 * TOLERANCE_MS &&
        warning(message, "Each direction should get half. Check that both directions pass through the emulator."),
    ]);
    before = after;
  }
}

function ourGaps(loss: Loss, direction: Direction): number[] {
  const positions = dropPositions({ ...loss, seed: loss.seed + 1 }, direction);
  return gapsBetween(Array.from({ length: REFERENCE_DROPS }, () => positions.next().value!));
}

async function profileLoss({ list, ends }: Patient, loss: Loss, direction: Direction): Promise<LossProfile> {
  const route = direction === "forward" ? ends : ([ends[1], ends[0]] as const);
  const [gapsOfOurs, { distribution, percent }] = [ourGaps(loss, direction), loss];
  let [drops, gaps, followsOurLaw] = [[] as number[], [] as number[], false];
  for (const packetsPerSecond of PACKETS_PER_SECOND) {
    drops = await sendTrain(route, { packets: PACKETS, packetsPerSecond }, list.signal);
    gaps = gapsBetween(drops);
    followsOurLaw = gaps.length > 0 && followSameLaw(gaps, gapsOfOurs);
    if (excessDrops(loss, direction, PACKETS, drops.length) <= 0) break;
  }
  const counts = { requestedPercent: percent, sentPackets: PACKETS, droppedPackets: drops.length };
  return { distribution, direction, ...counts, gaps: describeGaps(gaps, 100 / percent), followsOurLaw };
}

export async function characteriseLoss(patient: Patient, loss: Loss, { losses }: Characterisation): Promise<void> {
  await patient.emulator.setLoss(loss);
  for (const profile of await Promise.all(DIRECTIONS.map((direction) => profileLoss(patient, loss, direction)))) {
    const { direction, droppedPackets, gaps } = profile;
    const message =
      `Set to ${loss.percent} % ${direction}, it dropped ${droppedPackets} of ${PACKETS}, with gaps of ` +
      `${gaps.meanPackets.toFixed(1)} ± ${gaps.deviationPackets.toFixed(1)} packets.`;
    const isOff = excessDrops(loss, direction, PACKETS, droppedPackets) !== 0;
    losses.push(profile);
    patient.list.note(patient.driver, loss.distribution, message, [
      isOff && fault(message, "Leave this law out of campaigns, and send the saved report."),
      !isOff &&
        !profile.followsOurLaw &&
        warning(message, "This is not mpiwan's law of that name: don't compare its cells with a software link's."),
    ]);
  }
}
