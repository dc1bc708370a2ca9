import { seededChance } from "../../../chance/chance.ts";
import type { Direction, Loss } from "../condition.ts";
import type { Delay } from "../emulator.ts";
import { bottleneckQueueMs } from "../bottleneck.ts";
import { dropPositions } from "../loss-schedule.ts";
import { calloc, read, write } from "./linux.ts";

const NONE = -1;
const LATE_MS = 1;
/** Packets taken from one device before the others get a turn. */
const BATCH = 16;
const POOL_BYTES = 2 ** 30;

/** Room for the packets in flight on all links. Only the pages that are used take memory. */
export class PacketPool {
  readonly bytes: Int32Array;
  readonly dueMs: Float64Array;
  /** Chains each pipe's queue, and the free slots. */
  readonly next: Int32Array;
  private readonly base: number;
  private free = NONE;
  /** Slot 0 is never lent: a packet with nowhere to go is read into it. */
  private unused = 1;

  constructor(readonly slotBytes: number) {
    const slots = Math.floor(POOL_BYTES / slotBytes);
    this.base = calloc(slots, slotBytes);
    if (!this.base) throw new Error("The delay line can't reserve its 1 GiB of address space.");
    this.bytes = new Int32Array(slots);
    this.dueMs = new Float64Array(slots);
    this.next = new Int32Array(slots);
  }

  address(slot: number): number {
    return this.base + slot * this.slotBytes;
  }

  take(): number {
    const slot = this.free;
    if (slot === NONE) return this.unused < this.next.length ? this.unused++ : 0;
    this.free = this.next[slot]!;
    return slot;
  }

  give(slot: number): void {
    if (slot === 0) return;
    this.next[slot] = this.free;
    this.free = slot;
  }
}

/** One direction of one link: loss, then a bottleneck if there is one, then delay. It never reorders. */
export class Pipe {
  readonly counters = { packets: 0, latePackets: 0, droppedPackets: 0, queueDrops: 0, overflowPackets: 0 };
  /** When the first packet in the queue should leave. */
  dueMs = Infinity;
  private head = NONE;
  private tail = NONE;
  private delayMs = 0;
  private jitterMs = 0;
  private msPerByte = 0;
  private queueMs = Infinity;
  private bottleneckFreeMs = 0;
  private chance = seededChance(0);
  private drops: Iterator<number, void> = [].values();
  private nextDrop = Infinity;
  private seen = 0;

  constructor(
    private readonly pool: PacketPool,
    private readonly direction: Direction,
    private readonly from: number,
    private readonly to: number,
  ) {}

  setDelay(delay: Delay): void {
    this.delayMs = delay.addedRttMs / 2;
    // A packet can't leave before it came, and cutting off one side alone would raise the mean.
    this.jitterMs = Math.min(delay.jitterMs ?? 0, this.delayMs);
    this.msPerByte = delay.rateMbps ? 8 / (delay.rateMbps * 1000) : 0;
    this.queueMs = bottleneckQueueMs(delay);
    this.bottleneckFreeMs = 0;
  }

  setLoss(loss: Loss | undefined): void {
    this.chance = seededChance(loss?.seed ?? 0, "jitter", this.direction);
    this.drops = dropPositions(loss, this.direction);
    this.nextDrop = this.drops.next().value ?? Infinity;
    this.seen = 0;
  }

  receive(): void {
    const { pool } = this;
    for (let count = 0; count < BATCH; count++) {
      const slot = pool.take();
      const bytes = read(this.from, pool.address(slot), pool.slotBytes);
      // The clock is read after the packet: with an older time, a stall in between would send it on early.
      if (bytes > 0 && this.admit(slot, bytes, performance.now())) continue;
      pool.give(slot);
      if (bytes <= 0) return;
    }
  }

  private admit(slot: number, bytes: number, nowMs: number): boolean {
    const { pool, counters } = this;
    if (this.seen++ >= this.nextDrop) {
      this.nextDrop = this.drops.next().value ?? Infinity;
      counters.droppedPackets++;
      return false;
    }
    if (slot === 0 || this.bottleneckFreeMs - nowMs > this.queueMs) {
      counters[slot === 0 ? "overflowPackets" : "queueDrops"]++;
      return false;
    }
    this.bottleneckFreeMs = Math.max(nowMs, this.bottleneckFreeMs) + bytes * this.msPerByte;
    const jitterMs = this.jitterMs === 0 ? 0 : this.jitterMs * (2 * this.chance() - 1);
    const dueMs = this.bottleneckFreeMs + this.delayMs + jitterMs;
    pool.bytes[slot] = bytes;
    pool.next[slot] = NONE;
    if (this.head === NONE) {
      this.head = slot;
      this.dueMs = pool.dueMs[slot] = dueMs;
    } else {
      pool.next[this.tail] = slot;
      pool.dueMs[slot] = Math.max(dueMs, pool.dueMs[this.tail]!);
    }
    this.tail = slot;
    return true;
  }

  send(nowMs: number): void {
    const { pool, counters } = this;
    for (let count = 0; count < 2 * BATCH && this.dueMs <= nowMs; count++) {
      const slot = this.head;
      write(this.to, pool.address(slot), pool.bytes[slot]!);
      counters.packets++;
      if (nowMs - this.dueMs > LATE_MS) counters.latePackets++;
      this.head = pool.next[slot]!;
      this.dueMs = this.head === NONE ? Infinity : pool.dueMs[this.head]!;
      pool.give(slot);
    }
  }
}
