import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import type { Channel, Exit, HostProcess } from "./host.ts";
import { quote } from "./quote.ts";

const STDERR_KEPT = 4000;
const ABANDON_AFTER_MS = 5000;

/**
 * Closing an SSH channel does not end its process, so `cat` watches standard input and ends the process group when
 * that closes. The mark on standard output sets a chatty login's words apart; the one on standard error has the status.
 */
const GUARD =
  'mark=$1; shift; trap : TERM; echo; echo "$mark"; ' +
  '{ cat; trap "" TERM; exec >/dev/null 2>&1; kill -s TERM 0; sleep 2; kill -s KILL 0; } | ' +
  '{ trap : TERM PIPE; "$@"; echo "$mark $?" >&2; kill -s KILL 0; }';

/** Runs a command through `open`, whose shell must lead a process group of its own, as sshd's does. */
export async function spawnGuarded(
  open: (commandLine: string) => Promise<Channel>,
  command: readonly string[],
  setup?: string,
): Promise<HostProcess> {
  const mark = `mpiwan-${randomBytes(6).toString("hex")}`;
  const guarded = `exec ${quote("sh", "-c", GUARD, "sh", mark, ...command)}`;
  const channel = await open(setup ? `${setup} && ${guarded}` : guarded);
  // A write to a command that has ended fails; `exited` tells why it ended.
  channel.stdin.on("error", () => {});

  let stderr = "";
  channel.stderr.setEncoding("utf8").on("data", (text: string) => (stderr = (stderr + text).slice(-STDERR_KEPT)));
  const reader = createInterface({ input: channel.stdout, crlfDelay: Infinity });
  const lines: string[] = [];
  let [started, closed, taken] = [false, false, 0];
  let wake = (): void => {};
  reader.on("error", () => {});
  reader.on("line", (line) => {
    if (started) lines.push(line);
    started ||= line === mark;
    wake();
  });

  let giveUp: () => void;
  const ended = [channel.stdout, channel.stderr].map((stream) => finished(stream, { writable: false }));
  const exited = Promise.race([Promise.allSettled(ended), new Promise<void>((resolve) => (giveUp = resolve))]).then(
    (): Exit => {
      closed = true;
      wake();
      channel.abandon();
      const status = new RegExp(`${mark} (\\d+)\n`).exec(stderr);
      return { code: status ? Number(status[1]) : undefined, stderr: stderr.slice(0, status?.index).trim() };
    },
  );

  return {
    exited,
    write: (text) => void channel.stdin.write(text),
    async readLine() {
      while (taken === lines.length) {
        if (closed) return undefined;
        lines.length = taken = 0;
        await new Promise<void>((resolve) => (wake = resolve));
      }
      return lines[taken++];
    },
    async [Symbol.asyncDispose]() {
      channel.stdin.end();
      const timer = setTimeout(giveUp, ABANDON_AFTER_MS);
      await exited;
      clearTimeout(timer);
    },
  };
}
