import type { Readable, Writable } from "node:stream";

export interface Exit {
  /** Undefined if the command was killed along with its shell, or the connection was lost. */
  readonly code: number | undefined;
  /** The end of what it wrote to standard error. */
  readonly stderr: string;
}

/** A running command. Disposing of it ends it and all of its process group, as does losing the harness. */
export interface HostProcess extends AsyncDisposable {
  write(text: string): void;
  /** The next line of standard output; undefined after the last. */
  readLine(): Promise<string | undefined>;
  readonly exited: Promise<Exit>;
}

export interface Host extends AsyncDisposable {
  readonly name: string;
  /** The words reach the program as they are. For an environment, begin with `env K=V`. */
  spawn(command: readonly string[]): Promise<HostProcess>;
}

/** A shell's streams, however it was reached. */
export interface Channel {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Lets go of the channel without waiting for the other end. */
  abandon(): void;
}
