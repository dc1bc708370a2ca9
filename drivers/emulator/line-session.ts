import type { Host, HostProcess } from "../host/host.ts";
import { bounded, CommandFailed } from "../host/run-command.ts";
import type { Transcript } from "./device.ts";

/** Other lines are a library's chatter. */
const REPLY = /mpiwan-(line|ok|error)(?: (.*))?$/;
const SHOWN_CHARACTERS = 300;

/** The program understood a request and could not do it. The session goes on. */
export class Refusal extends Error {
  override readonly name = "Refusal";
}

export interface SessionOptions {
  readonly name: string;
  readonly timeoutSeconds: number;
  readonly transcript: Transcript;
}

/** A program on a host that answers each line with any `mpiwan-line`s and then `mpiwan-ok` or `mpiwan-error`. */
export class LineSession implements AsyncDisposable {
  /** It has ended, or missed an answer, so that later ones could not be matched to their requests. */
  lost = false;
  private turn: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly host: Host,
    private readonly process: HostProcess,
    private readonly options: SessionOptions,
  ) {}

  static async start(host: Host, command: readonly string[], options: SessionOptions): Promise<LineSession> {
    return new LineSession(host, await host.spawn(command), options);
  }

  /** Sends a line that has no answer. */
  tell(line: string): void {
    this.process.write(`${line}\n`);
  }

  ask(request: string, timeoutSeconds = this.options.timeoutSeconds): Promise<string[]> {
    const answer = this.turn.then(() => this.exchange(request, timeoutSeconds));
    this.turn = answer.catch(() => {});
    return answer;
  }

  private async exchange(request: string, timeoutSeconds: number): Promise<string[]> {
    const { name, transcript } = this.options;
    if (this.lost) throw new Error(`${this.host.name}: the session with ${name} was lost.`);
    const began = performance.now();
    const note = (answer: string): void =>
      transcript({
        request: `${this.host.name}: ${request.slice(0, SHOWN_CHARACTERS)}`,
        answer,
        milliseconds: Math.round(performance.now() - began),
      });
    try {
      this.tell(request);
      const lines = await bounded(this.hear(), `${this.host.name}: ${name}`, timeoutSeconds);
      note(lines.join("\n") || "ok");
      return lines;
    } catch (error) {
      note((error as Error).message);
      this.lost = !(error instanceof Refusal);
      throw error;
    }
  }

  private async hear(): Promise<string[]> {
    const lines: string[] = [];
    for (let line; (line = await this.process.readLine()) !== undefined;) {
      const [, kind, text = ""] = REPLY.exec(line) ?? [];
      if (kind === "line") lines.push(text);
      else if (kind === "ok") return lines;
      else if (kind === "error") throw new Refusal(lines.join(" "));
    }
    throw new CommandFailed(this.host, this.options.name, await this.process.exited);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.lost = true;
    await this.process[Symbol.asyncDispose]();
  }
}
