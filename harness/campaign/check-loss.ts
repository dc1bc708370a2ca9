import { DIRECTIONS, lossPercentIn, type Direction, type Loss } from "../../drivers/emulator/condition.ts";
import type { Emulator } from "../../drivers/emulator/emulator.ts";
import type { Ends } from "../../drivers/mpi/endpoint.ts";
import { sendTrain } from "../../drivers/mpi/packet-train.ts";
import type { Cell } from "../records/cell.ts";
import type { LossCheck } from "../records/link-record.ts";
import { lossSettings } from "./loss-settings.ts";

const EXPECTED_DROPS = 100;
const [LEAST_PACKETS, MOST_PACKETS] = [5000, 200_000];
/** A train that is too fast for a host loses packets of its own, so an excess is tried again more slowly. */
export const PACKETS_PER_SECOND = [200_000, 50_000, 8000];
const DEVIATIONS = 4.5;
/** Hardware drops one packet in a whole number. */
const ROUNDING = 0.05;

/** How far a count of drops lies outside what chance allows: negative for too few, positive for too many. */
export function excessDrops(loss: Loss, direction: Direction, sentPackets: number, droppedPackets: number): number {
  const fraction = lossPercentIn(loss, direction) / 100;
  const expected = fraction * sentPackets;
  // No law varies more than independent drops do, except that bursts come whole.
  const burst = loss.distribution === "bursty" ? 2 * loss.burstPackets : 1;
  const allowance = DEVIATIONS * Math.sqrt(expected * (1 - fraction) * burst) + ROUNDING * expected + 2 * burst;
  const difference = droppedPackets - expected;
  return difference - Math.min(allowance, Math.max(-allowance, difference));
}

/** A pace that proves too fast is taken out of `paces`, so that the other settings don't wait for it to fail again. */
async function checkDirection(
  ends: Ends,
  loss: Loss,
  direction: Direction,
  paces: Set<number>,
  signal: AbortSignal,
): Promise<LossCheck> {
  const drops = EXPECTED_DROPS * (loss.distribution === "bursty" ? 2 * loss.burstPackets : 1);
  const packets = Math.ceil(Math.min(MOST_PACKETS, Math.max(LEAST_PACKETS, (100 * drops) / loss.percent)));
  const route = direction === "forward" ? ends : ([ends[1], ends[0]] as const);
  let [droppedPackets, excess] = [0, 0];
  for (const packetsPerSecond of paces) {
    droppedPackets = (await sendTrain(route, { packets, packetsPerSecond }, signal)).length;
    excess = excessDrops(loss, direction, packets, droppedPackets);
    if (excess <= 0) break;
    if (packetsPerSecond !== PACKETS_PER_SECOND.at(-1)) paces.delete(packetsPerSecond);
  }
  const requestedPercent = lossPercentIn(loss, direction);
  const { distribution } = loss;
  return { distribution, direction, requestedPercent, sentPackets: packets, droppedPackets, passed: excess === 0 };
}

/**
 * A cell has too few packets to check a loss rate, so each setting is tried once with a train of numbered packets.
 * Expects no delay on the link. Throws if the emulator does not drop what it was told to.
 */
export async function checkLoss(
  ends: Ends,
  emulator: Emulator,
  cells: readonly Cell[],
  signal: AbortSignal,
): Promise<LossCheck[]> {
  const checks: LossCheck[] = [];
  const paces = new Set(PACKETS_PER_SECOND);
  for (const loss of lossSettings(cells)) {
    await emulator.setLoss(loss);
    checks.push(
      ...(await Promise.all(DIRECTIONS.map((direction) => checkDirection(ends, loss, direction, paces, signal)))),
    );
    const failed = checks.find(({ passed }) => !passed);
    if (failed) {
      const { requestedPercent, distribution, direction, droppedPackets, sentPackets } = failed;
      throw new Error(
        `The link failed its loss check: set to ${requestedPercent} % ${distribution} loss ${direction}, it dropped ` +
          `${droppedPackets} of ${sentPackets} packets (${((100 * droppedPackets) / sentPackets).toPrecision(3)} %).`,
      );
    }
  }
  await emulator.setLoss(undefined);
  return checks;
}
