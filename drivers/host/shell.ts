import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import type { Channel, Exit, HostProcess } from "./host.ts";
import { commandMessage, inputMessage, serveCommands, STOP_MESSAGE } from "./shell-script.ts";

const STDERR_KEPT = 4000;
const ABANDON_AFTER_MS = 5000;

/** The output of one command, or of the login before the first. */
class Turn {
  readonly exited: Promise<Exit>;
  finish!: (exit: Exit) => void;
  stderr = "";
  stdoutDone = false;
  over = false;
  private readonly lines: string[] = [];
  private taken = 0;
  private wake = (): void => {};

  constructor() {
    this.exited = new Promise((resolve) => {
      this.finish = (exit) => {
        this.over = true;
        this.wake();
        resolve(exit);
      };
    });
  }

  add(line: string): void {
    this.lines.push(line);
    this.wake();
  }

  async readLine(): Promise<string | undefined> {
    while (this.taken === this.lines.length) {
      if (this.over) return undefined;
      this.lines.length = this.taken = 0;
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    return this.lines[this.taken++];
  }
}

/** A POSIX shell at the other end of a channel, which runs one command at a time. */
export class Shell {
  private readonly mark = `mpiwan-${randomBytes(6).toString("hex")}`;
  private turn = new Turn();
  /** Settles when the shell is ready, or has closed. Whatever a chatty login printed is dropped with it. */
  readonly login = this.turn.exited;
  closed = false;

  constructor(
    private readonly channel: Channel,
    wrap = (script: string): string => script,
  ) {
    const { stdin, stdout, stderr } = channel;
    // A write to a shell that has ended fails; `exited` tells why it ended.
    stdin.on("error", () => {});
    stderr.setEncoding("utf8").on("data", (text: string) => {
      this.turn.stderr = (this.turn.stderr + text).slice(-STDERR_KEPT);
      this.finishIfDone();
    });
    createInterface({ input: stdout, crlfDelay: Infinity })
      .on("error", () => {})
      .on("line", (line) => this.onLine(line));
    const ends = [stdout, stderr].map((stream) => finished(stream, { writable: false }));
    void Promise.allSettled(ends).then(() => this.close());
    stdin.write(wrap(serveCommands(this.mark)));
  }

  get idle(): boolean {
    return this.turn.over && !this.closed;
  }

  private onLine(line: string): void {
    if (!line.endsWith(`${this.mark}.`)) return this.turn.add(line);
    const unterminated = line.slice(0, -this.mark.length - 1);
    if (unterminated) this.turn.add(unterminated);
    this.turn.stdoutDone = true;
    this.finishIfDone();
  }

  private finishIfDone(): void {
    const { stdoutDone, stderr } = this.turn;
    if (!this.closed && !(stdoutDone && stderr.includes(`${this.mark}.\n`))) return;
    const [said, status] = stderr.split(new RegExp(`${this.mark}(?: (\\d+)|\\.)\n`));
    this.turn.finish({ code: status === undefined ? undefined : Number(status), stderr: said!.trim() });
  }

  run(command: readonly string[]): HostProcess {
    const turn = (this.turn = new Turn());
    const send = (message: string): void => {
      if (!turn.over) this.channel.stdin.write(message);
    };
    send(commandMessage(this.mark, command));
    return {
      exited: turn.exited,
      write: (text) => send(inputMessage(text)),
      readLine: () => turn.readLine(),
      [Symbol.asyncDispose]: async () => {
        send(STOP_MESSAGE);
        const timer = setTimeout(() => this.close(), ABANDON_AFTER_MS);
        await turn.exited;
        clearTimeout(timer);
      },
    };
  }

  /** The end of its input ends the shell and any command in it. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.channel.stdin.end();
    this.channel.abandon();
    this.finishIfDone();
  }
}
