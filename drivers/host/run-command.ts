import type { Exit, Host, HostProcess } from "./host.ts";

export interface CommandOptions {
  readonly input?: string;
  readonly signal?: AbortSignal | undefined;
  readonly timeoutSeconds?: number;
  /** What errors call the command; by default, its program's name. */
  readonly what?: string;
}

export class CommandFailed extends Error {
  override readonly name = "CommandFailed";
  constructor(
    host: Host,
    what: string,
    readonly exit: Exit,
  ) {
    const how = exit.code === undefined ? "was killed, or the connection was lost" : `ended with status ${exit.code}`;
    super(`${host.name}: ${what} ${how}${exit.stderr ? `: ${exit.stderr}` : "."}`);
  }
}

/** Settles as `work` does, unless the signal aborts or the time runs out first. The work itself is not stopped. */
export function bounded<T>(work: Promise<T>, what: string, seconds: number, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => settle(reject, signal!.reason);
    const timer = setTimeout(
      () => settle(reject, new Error(`${what} took over ${Math.round(seconds)} s.`)),
      seconds * 1000,
    );
    function settle<Value>(how: (value: Value) => void, value: Value): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      how(value);
    }
    work.then(
      (value) => settle(resolve, value),
      (error: unknown) => settle(reject, error),
    );
    if (signal?.aborted) abort();
    else signal?.addEventListener("abort", abort);
  });
}

/** A login can take long, and has its own time limit. An abort does not wait for it. */
async function spawnUnlessAborted(host: Host, command: readonly string[], signal?: AbortSignal): Promise<HostProcess> {
  signal?.throwIfAborted();
  const spawned = host.spawn(command);
  return bounded(spawned, `${host.name}: logging in`, 3600, signal).catch((error: unknown) => {
    spawned.then((process) => process[Symbol.asyncDispose]()).catch(() => {});
    throw error;
  });
}

/** Runs a command to its end and returns its standard output. Throws `CommandFailed` unless it exits with 0. */
export async function runCommand(
  host: Host,
  command: readonly string[],
  options: CommandOptions = {},
): Promise<string> {
  const { input, signal, timeoutSeconds = 60 } = options;
  // Closing a command's input ends it, so the end of `input` is given by its length.
  const fed = input === undefined ? [] : ["sh", "-c", 'head -c "$0" | "$@"', String(Buffer.byteLength(input))];
  await using process = await spawnUnlessAborted(host, [...fed, ...command], signal);
  if (input) process.write(input);
  const program = options.what ?? command[0]!.split("/").at(-1)!;
  const exit = await bounded(process.exited, `${host.name}: ${program}`, timeoutSeconds, signal);
  if (exit.code !== 0) throw new CommandFailed(host, program, exit);
  const lines: string[] = [];
  for (let line; (line = await process.readLine()) !== undefined;) lines.push(line);
  return lines.join("\n");
}
