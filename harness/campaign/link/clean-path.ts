import { EmulatorFault } from "../../../drivers/emulator/emulator.ts";
import type { Ends } from "../../../drivers/mpi/endpoint.ts";
import { pingPath, sendTrain } from "../../../drivers/mpi/packet-train.ts";

const PINGS = 20;
/** A loss of 0.01 % leaves this many whole less than once in a hundred trains. */
const PACKETS = 50_000;
/** A train that is too fast for a host loses packets of its own, so a loss is tried again more slowly. */
const PACKETS_PER_SECOND = [200_000, 40_000, 8000];

async function lostPackets(route: Ends, signal: AbortSignal): Promise<number> {
  let lost = 0;
  for (const packetsPerSecond of PACKETS_PER_SECOND) {
    lost = (await sendTrain(route, { packets: PACKETS, packetsPerSecond }, signal)).length;
    if (lost === 0) break;
  }
  return lost;
}

/** What the path loses, in words; undefined if nothing. */
async function pathLoss(ends: Ends, signal: AbortSignal): Promise<string | undefined> {
  const [forward, back] = await Promise.all([lostPackets(ends, signal), lostPackets([ends[1], ends[0]], signal)]);
  return forward + back > 0 ? `of ${PACKETS} packets each way, it lost ${forward} forward and ${back} back` : undefined;
}

/** Catches an emulator that ignores being switched off, and a bad cable. */
export async function requireNoLoss(ends: Ends, signal: AbortSignal): Promise<void> {
  const loss = await pathLoss(ends, signal);
  if (loss) throw new EmulatorFault(`The link failed its loss check: with loss switched off, ${loss}.`);
}

/** An emulator that can't be reached is still cabled in, and may still be impairing. Throws if it is. */
export async function requireCleanPath(ends: Ends, cleanRttMs: number, signal: AbortSignal): Promise<void> {
  const refusal = (finding: string): EmulatorFault =>
    new EmulatorFault(
      `The fallback can't be used, because the path is not clean: ${finding}. The emulator that can't be reached ` +
        "may still be impairing it. Clear that, or cable round it.",
    );
  const rttMs = Math.min(...(await pingPath(ends, PINGS, signal)).map((ping) => ping.rttMs));
  if (rttMs > cleanRttMs) {
    throw refusal(`its RTT is ${rttMs.toFixed(2)} ms, above the link's cleanRttMs of ${cleanRttMs}`);
  }
  const loss = await pathLoss(ends, signal);
  if (loss) throw refusal(loss);
}
