import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { CommandFailed } from "../../host/run-command.ts";
import type { Ingress, Transcript } from "../device.ts";
import { EmulatorFault } from "../emulator.ts";
import { LineSession, Refusal } from "../line-session.ts";
import type { NetemConfig } from "./config.ts";

const PROTOCOL = "protocol 1";
const ANSWER_SECONDS = 30;
const HEARTBEATS_PER_SILENCE = 6;
const SHIPPED = fileURLToPath(import.meta.resolve("#package/drivers/emulator/netem/mpiwan-netem.sh"));
/** Root needs nothing installed. Anyone else runs only the copy that root has put in place. */
const AS_ROOT = 'if [ "$(id -u)" = 0 ]; then exec bash -p -c "$1" mpiwan-netem "$2"; else exec sudo -n "$0" "$2"; fi';

/** The shipped script on one interface, which impairs one direction of a link. */
export class Site {
  private session: LineSession | undefined;
  private heartbeat: NodeJS.Timeout | undefined;

  constructor(
    readonly ingress: Ingress,
    private readonly config: NetemConfig,
    private readonly transcript: Transcript,
  ) {}

  get name(): string {
    return `${this.ingress.host.name} ${this.ingress.interface}`;
  }

  /** If not, the host has put the interface back, or soon will. */
  get held(): boolean {
    return this.session?.lost === false;
  }

  /** A new session first clears whatever a killed one left. */
  async hold(): Promise<void> {
    if (this.held) return;
    await this.release();
    const { script, silenceSeconds } = this.config;
    const command = ["sh", "-c", AS_ROOT, script, readFileSync(SHIPPED, "utf8"), this.ingress.interface];
    const options = { name: "mpiwan-netem", timeoutSeconds: ANSWER_SECONDS, transcript: this.transcript };
    const session = (this.session = await LineSession.start(this.ingress.host, command, options));
    const greeting = await session
      .ask(`hold ${silenceSeconds}`, silenceSeconds + ANSWER_SECONDS)
      .catch((error: Error) => {
        throw this.explain(error);
      });
    if (greeting[0] !== PROTOCOL) throw new EmulatorFault(`${script} is of another version. ${this.howToInstall()}`);
    this.heartbeat = setInterval(() => session.tell(""), (1000 * silenceSeconds) / HEARTBEATS_PER_SILENCE).unref();
  }

  ask(request: string): Promise<string[]> {
    return this.session!.ask(request).catch((error: Error) => {
      throw this.explain(error);
    });
  }

  async release(): Promise<void> {
    clearInterval(this.heartbeat);
    await this.session?.[Symbol.asyncDispose]();
  }

  private explain(error: Error): Error {
    if (error instanceof Refusal) return new EmulatorFault(`${this.name}: netem failed: ${error.message}`);
    if (!(error instanceof CommandFailed) || !/\bsudo\b/.test(error.exit.stderr)) return error;
    return new EmulatorFault(`${this.name}: netem needs root: ${error.exit.stderr}. ${this.howToInstall()}`);
  }

  private howToInstall(): string {
    const { script } = this.config;
    return (
      `Copy ${SHIPPED} to ${script} on ${this.ingress.host.name}, owned by root with mode 755, and add to its ` +
      `sudoers: USER ALL=(root) NOPASSWD: ${script} ${this.ingress.interface}`
    );
  }
}
