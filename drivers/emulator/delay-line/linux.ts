import { constants, openSync } from "node:fs";
import koffi from "koffi";

const libc = koffi.load("libc.so.6");

/** These take plain addresses, so that the packet path allocates nothing. */
export const read = libc.func("long read(int, uintptr_t, size_t)") as (fd: number, at: number, bytes: number) => number;
export const write = libc.func("long write(int, uintptr_t, size_t)") as (
  fd: number,
  at: number,
  bytes: number,
) => number;
export const calloc = libc.func("uintptr_t calloc(size_t, size_t)") as (count: number, bytes: number) => number;
const ppoll = libc.func("int ppoll(void *, unsigned long, void *, void *)");
const ioctl = libc.func("int ioctl(int, unsigned long, void *)");
const prctl = libc.func("int prctl(int, unsigned long, unsigned long, unsigned long, unsigned long)");
const setScheduler = libc.func("int sched_setscheduler(int, int, void *)");
const syscall = libc.func("long syscall(long, long, void *, long)");

const TUNSETIFF = 0x400454ca;
const IFF_TAP_NO_PI = 0x1002;
const POLLIN = 1;
const PR_SET_TIMERSLACK = 29;
const SCHED_FIFO = 1;
const SYS_SCHED_SETATTR = process.arch === "x64" ? 314 : 274;

export function openTap(name: string): number {
  const fd = openSync("/dev/net/tun", constants.O_RDWR | constants.O_NONBLOCK);
  const request = Buffer.alloc(40);
  request.write(name);
  request.writeUInt16LE(IFF_TAP_NO_PI, 16);
  if (ioctl(fd, TUNSETIFF, request) !== 0)
    throw new Error(`Can't make the TAP device ${name}: errno ${koffi.errno()}.`);
  return fd;
}

/** Asks to be woken on time: real-time priority for root, else a short time slice (Linux 6.12). */
export function wakePromptly(): void {
  prctl(PR_SET_TIMERSLACK, 1, 0, 0, 0);
  if (setScheduler(0, SCHED_FIFO, Int32Array.of(20)) === 0) return;
  const attributes = new Uint32Array(12);
  attributes[0] = attributes.byteLength;
  attributes[6] = 100_000;
  syscall(SYS_SCHED_SETATTR, 0, attributes, 0);
}

/** Waits for input on a fixed list of descriptors, with a timeout finer than a millisecond. */
export class Poller {
  /** Each struct pollfd is a descriptor, then 16 bits of events asked for and 16 of events seen. */
  private readonly entries: Int32Array;
  /** A struct timespec, whose two fields' upper halves stay 0. */
  private readonly timeout = new Int32Array(4);

  constructor(descriptors: readonly number[]) {
    this.entries = Int32Array.from(descriptors.flatMap((descriptor) => [descriptor, POLLIN]));
  }

  wait(timeoutMs: number): void {
    this.timeout[2] = Math.max(0, Math.min(timeoutMs, 999)) * 1e6;
    ppoll(this.entries, this.entries.length / 2, this.timeout, null);
  }

  isReady(index: number): boolean {
    return this.entries[2 * index + 1]! >>> 16 !== 0;
  }
}
