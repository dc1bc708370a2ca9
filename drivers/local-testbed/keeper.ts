// Runs inside the testbed's namespaces: `keeper.js PAIRS MTU [DELAY_LINE_PREFIX...]`.
// When it ends, the kernel ends everything else there.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeSync } from "node:fs";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ENDS, READY } from "./layout.ts";
import { prepareLogins, serveLogins } from "./login.ts";
import { pairScript } from "./network.ts";

/** Moving a device between namespaces mostly waits on the kernel, so pairs are made side by side. */
const BUILDERS = 16;

process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const [pairCount, mtu] = process.argv.slice(2, 4).map(Number) as [number, number];
const pairs = Array.from({ length: pairCount }, (_, pair) => pair);

// A process of its own, because each fork of this one would stall it; without helper threads, which it would wait for.
const program = fileURLToPath(import.meta.resolve("#package/dist/drivers/emulator/delay-line/main.js"));
const node = [process.execPath, "--single-threaded-gc", program, String(pairCount), String(mtu)];
const delayLine = spawn("env", [...process.argv.slice(4), ...node], {
  stdio: ["inherit", "inherit", "inherit", "pipe"],
});
delayLine.on("exit", (code, signal) => {
  if (code !== 0) console.error(`The delay line died (${signal ?? `status ${code}`}).`);
  process.exit(code ?? 1);
});

prepareLogins();
await once((delayLine.stdio[3] as Readable).resume(), "close");
const waiting = [...pairs];
async function buildPairs(): Promise<void> {
  for (let pair; (pair = waiting.shift()) !== undefined;) {
    await promisify(execFile)("sh", ["-ec", pairScript(pair, mtu)]).catch((error: { stderr: string }) => {
      throw new Error(error.stderr);
    });
    // The first `ip netns add` mounts /run/netns, which must not happen twice.
    if (pair === 0) await Promise.all(Array.from({ length: BUILDERS }, buildPairs));
  }
}
await buildPairs();
await Promise.all(pairs.flatMap((pair) => ENDS.map((end) => serveLogins(pair, end))));
writeSync(1, `${READY}\n`);
