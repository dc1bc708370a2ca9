import { bottleneckQueueMs } from "../bottleneck.ts";
import { lossPercentIn, type Direction, type Loss } from "../condition.ts";
import type { Delay } from "../emulator.ts";
import { dropPositions } from "../loss-schedule.ts";

const PACKET_BITS = 1500 * 8;
/** With no rate, the queue has room for a link faster than any that netem could keep up with. */
const FASTEST_MBPS = 400_000;
const [LEAST_DROPS, MOST_DROPS] = [1024, 2048];
const LONGEST_CYCLE = 2 ** 32 - 1;

/** netem's limit counts the packets that it is delaying, and overflow would look like loss. */
export function queuePackets(delay: Delay): number {
  const heldMs = delay.addedRttMs / 2 + (delay.rateMbps ? bottleneckQueueMs(delay) : 1 + (delay.jitterMs ?? 0));
  return Math.ceil(((delay.rateMbps ?? FASTEST_MBPS) * 1000 * heldMs) / PACKET_BITS);
}

export function delayRequest(delay: Delay): string {
  const delayUs = Math.round(delay.addedRttMs * 500);
  // A packet can't leave before it came, and cutting off one side alone would raise the mean.
  const jitterUs = Math.min(delayUs, Math.round((delay.jitterMs ?? 0) * 1000));
  // netem's jitter reorders packets unless it has a rate.
  const rateMbps = delay.rateMbps ?? (jitterUs > 0 ? FASTEST_MBPS : 0);
  return `delay ${delayUs} ${jitterUs} ${Math.round(rateMbps * 1e6)} ${queuePackets(delay)}`;
}

export interface DropCycle {
  readonly packets: number;
  readonly drops: readonly number[];
}

/** The start of the delay line's own schedule, cut where repeating it for ever comes nearest to the asked rate. */
export function dropCycle(loss: Loss | undefined, direction: Direction): DropCycle | undefined {
  const fraction = lossPercentIn(loss, direction) / 100;
  const positions: number[] = [];
  for (const position of dropPositions(loss, direction)) {
    if (position >= LONGEST_CYCLE || positions.push(position) > MOST_DROPS) break;
  }
  if (positions.length === 0) return undefined;
  if (positions.length <= MOST_DROPS) return { packets: LONGEST_CYCLE, drops: positions };
  // The gap from one cycle's last drop to the next one's first is then the one that the law drew.
  const packets = (count: number): number => Math.max(positions[count]! - positions[0]!, positions[count - 1]! + 1);
  const error = (count: number): number => Math.abs(count / packets(count) - fraction);
  let best = MOST_DROPS;
  for (let count = MOST_DROPS; count >= LEAST_DROPS; count--) if (error(count) < error(best)) best = count;
  return { packets: packets(best), drops: positions.slice(0, best) };
}

export function lossRequest(loss: Loss | undefined, direction: Direction): string {
  const cycle = dropCycle(loss, direction);
  if (!cycle) return "loss 0";
  const list = cycle.drops.join(",");
  return `loss ${cycle.packets} ${list.length}\n${list}`;
}
