// The delay line's process: `main.js LINKS MTU`. It closes descriptor 3 once its TAP devices exist, takes requests on
// standard input, and ends when that closes. It never returns to the event loop, whose timers are too coarse.
import { closeSync, readSync, writeSync } from "node:fs";
import { openTap, Poller, wakePromptly } from "./linux.ts";
import { tapName, type LineRequest, type LineSettings, type LineState } from "./messages.ts";
import { PacketPool, Pipe } from "./pipe.ts";

const ETHERNET_HEADER_BYTES = 18;

// The harness shows this output to the user.
process.on("uncaughtException", ({ message }) => {
  writeSync(2, `${message}\n`);
  process.exit(1);
});

const [linkCount, mtu] = process.argv.slice(2).map(Number) as [number, number];
const pool = new PacketPool(mtu + ETHERNET_HEADER_BYTES);
const links = Array.from({ length: linkCount }, (_, link) => {
  const taps = [openTap(tapName(link, 0)), openTap(tapName(link, 1))] as const;
  const settings: LineSettings = { delay: { addedRttMs: 0 }, loss: null };
  return { taps, settings, pipes: [new Pipe(pool, "forward", ...taps), new Pipe(pool, "reverse", taps[1], taps[0])] };
});
const pipes = links.flatMap((link) => link.pipes);
const poller = new Poller([...links.flatMap((link) => link.taps), 0]);

function answer({ link: index, ...change }: LineRequest): LineState {
  const link = links[index]!;
  const counters: Record<string, number> = {};
  link.settings = { ...link.settings, ...change };
  for (const pipe of link.pipes) {
    if (change.delay) pipe.setDelay(change.delay);
    if (change.loss !== undefined) pipe.setLoss(change.loss ?? undefined);
    for (const [name, count] of Object.entries(pipe.counters)) counters[name] = (counters[name] ?? 0) + count;
  }
  return { settings: link.settings, counters };
}

const input = Buffer.alloc(65_536);
let unfinished = "";

function takeRequests(): void {
  const bytes = readSync(0, input);
  if (bytes === 0) process.exit(0);
  const lines = (unfinished + input.toString("utf8", 0, bytes)).split("\n");
  unfinished = lines.pop()!;
  for (const line of lines) writeSync(1, `${JSON.stringify(answer(JSON.parse(line) as LineRequest))}\n`);
}

function turn(): void {
  let dueMs = Infinity;
  for (const pipe of pipes) dueMs = Math.min(dueMs, pipe.dueMs);
  poller.wait(dueMs - performance.now());
  for (let index = 0; index < pipes.length; index++) if (poller.isReady(index)) pipes[index]!.receive();
  let nowMs = performance.now();
  for (const pipe of pipes) {
    if (pipe.dueMs > nowMs) continue;
    pipe.send(nowMs);
    nowMs = performance.now();
  }
  if (poller.isReady(pipes.length)) takeRequests();
}

closeSync(3);
wakePromptly();
for (;;) turn();
