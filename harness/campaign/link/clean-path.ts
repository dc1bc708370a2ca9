import { EmulatorFault } from "../../../drivers/emulator/emulator.ts";
import type { Ends } from "../../../drivers/mpi/endpoint.ts";
import { pingPath, sendTrain } from "../../../drivers/mpi/packet-train.ts";
import { PACKETS_PER_SECOND } from "../check-loss.ts";

const PINGS = 20;
/** The first shows a loss of 0.1 % at once, and both together one of 0.01 %, in over 99 tries of 100. */
const [SHORT_TRAIN, LONG_TRAIN] = [5000, 45_000];

/** What one direction loses, in words; undefined if all the trains arrive whole at some speed. */
async function routeLoss(route: Ends, trains: readonly number[], signal: AbortSignal): Promise<string | undefined> {
  let loss: string | undefined;
  for (const packetsPerSecond of PACKETS_PER_SECOND) {
    loss = undefined;
    for (const packets of trains) {
      const lost = (await sendTrain(route, { packets, packetsPerSecond }, signal)).length;
      if (lost === 0) continue;
      loss = `it lost ${lost} of ${packets} packets from ${route[0].host.name} to ${route[1].host.name}`;
      break;
    }
    if (!loss) break;
  }
  return loss;
}

async function pathLoss(ends: Ends, trains: readonly number[], signal: AbortSignal): Promise<string | undefined> {
  const routes = [ends, [ends[1], ends[0]] as const];
  return (await Promise.all(routes.map((route) => routeLoss(route, trains, signal)))).find(Boolean);
}

/** Catches an emulator that ignores being switched off. */
export async function requireNoLoss(ends: Ends, signal: AbortSignal): Promise<void> {
  const loss = await pathLoss(ends, [SHORT_TRAIN], signal);
  if (loss) throw new EmulatorFault(`The link failed its loss check: with loss switched off, ${loss}.`);
}

/** An emulator that can't be reached is still cabled in, and may still be impairing. Throws if it is. */
export async function requireCleanPath(ends: Ends, cleanRttMs: number, signal: AbortSignal): Promise<void> {
  const rttMs = Math.min(...(await pingPath(ends, PINGS, signal)).map((ping) => ping.rttMs));
  const flaw =
    rttMs > cleanRttMs
      ? `its RTT is ${rttMs.toFixed(2)} ms, above the link's cleanRttMs of ${cleanRttMs}`
      : await pathLoss(ends, [SHORT_TRAIN, LONG_TRAIN], signal);
  if (!flaw) return;
  throw new EmulatorFault(
    `The fallback can't be used, because the path is not clean: ${flaw}. The emulator that can't be reached may ` +
      "still be impairing it. Clear that, or cable round it.",
  );
}
