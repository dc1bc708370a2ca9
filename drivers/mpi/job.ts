import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host, HostProcess } from "../host/host.ts";
import { bounded, CommandFailed } from "../host/run-command.ts";
import type { Ends } from "./endpoint.ts";
import { probeCommand } from "./launcher-shell.ts";
import type { Launcher } from "./launcher.ts";
import { reportSchema, type Report, type ReportName } from "./rank-reports.ts";

export interface JobOptions {
  /** How many connections; each joins a rank on the first host to one on the second. */
  readonly pairs: number;
  readonly congestionControl?: string | undefined;
  /** For the site-pair probe: its sockets start under Reno in place of BBR, and only the large stream stays so. */
  readonly startsUnpaced?: boolean;
  /** Waiting ranks sleep where many links share a machine. On real hosts MPI is left as it is. */
  readonly sleepingRanks: boolean;
  /** The ranks end by themselves after this long, should the harness vanish without closing its connection. */
  readonly lifetimeSeconds: number;
  /** Ranks say "ready" as soon as they run, without first connecting and timing a few round trips. */
  readonly skipRoundTrips?: boolean | undefined;
  /** No MPI: one process a host, which listens on this port, or on any if it is 0. Start it with `launchApart`. */
  readonly tcpPort?: number | undefined;
  readonly signal: AbortSignal;
}

/** Starts each host's command by itself. */
export const launchApart: Launcher = async ({ ends, commands, spawn }) => {
  await Promise.all([spawn(ends[0].host, commands[0]), spawn(ends[1].host, commands[1])]);
};

const ANSWER_SECONDS = 30;
const LAUNCHER_EXIT_MS = 1000;

/** A running job: orders go to all of its ranks, and their reports come back, over the harness's own channels. */
export class Job implements AsyncDisposable {
  /** Everything that each rank has reported, by rank. */
  private readonly reports: Report[][];
  private readonly relays: HostProcess[] = [];
  private readonly launchers: HostProcess[] = [];
  private readonly failure = new AbortController();
  /** Aborts when the caller's signal does, or when a part of the job dies. */
  readonly signal: AbortSignal;
  private onReport = (): void => {};
  private disposed = false;

  constructor(
    private readonly ends: Ends,
    private readonly options: JobOptions,
  ) {
    this.reports = Array.from({ length: 2 * options.pairs }, () => []);
    this.signal = AbortSignal.any([options.signal, this.failure.signal]);
  }

  /** Starts the ranks and returns once every pair has connected. */
  async start(launcher: Launcher, timeoutSeconds: number): Promise<Report<"ready">[]> {
    const ready = this.next("ready");
    const started = this.launch(launcher).then(() => ready);
    return bounded(started, `Starting ${this.overMpi ? "the MPI job" : "the probe"}`, timeoutSeconds, this.signal);
  }

  private get overMpi(): boolean {
    return this.options.tcpPort === undefined;
  }

  private async launch(launcher: Launcher): Promise<void> {
    const { pairs, congestionControl, sleepingRanks, lifetimeSeconds, skipRoundTrips, tcpPort } = this.options;
    const name = randomBytes(12).toString("hex");
    const listening = this.ends.map(async ({ host, probe }) => {
      const relay = await this.spawn(
        host,
        probeCommand({ probe }, "relay", name, String(Math.ceil(lifetimeSeconds))),
        this.relays,
      );
      if ((await relay.readLine()) === undefined) throw new CommandFailed(host, "the probe", await relay.exited);
      this.listen(host, relay).catch((error: unknown) => this.failure.abort(error));
    });
    await Promise.all(listening);

    const environment = [
      ...(this.options.startsUnpaced ? ["MPIWAN_START_UNPACED=1"] : []),
      ...(congestionControl ? [`MPIWAN_CONGESTION_CONTROL=${congestionControl}`] : []),
      ...(sleepingRanks ? ["MPIWAN_SLEEP=1", "OMPI_MCA_opal_event_include=poll"] : []),
      ...(skipRoundTrips ? ["MPIWAN_NO_ROUND_TRIPS=1"] : []),
    ];
    const command = (end: 0 | 1): string[] => {
      const { probe, facts } = this.ends[end];
      const mode = this.overMpi
        ? ["rank", name, pairs, facts.dataInterface]
        : ["tcp", name, end, facts.dataAddress, tcpPort];
      return ["env", ...environment, probe, ...mode.map(String)];
    };
    const spawn = async (host: Host, words: readonly string[]): Promise<HostProcess> => {
      const process = await this.spawn(host, words, this.launchers);
      const what = this.overMpi ? "the MPI launcher" : "the probe";
      void process.exited.then((exit) => this.failure.abort(new CommandFailed(host, what, exit)));
      return process;
    };
    await launcher({ ends: this.ends, pairs, commands: [command(0), command(1)], spawn });
  }

  private async spawn(host: Host, command: readonly string[], owned: HostProcess[]): Promise<HostProcess> {
    const process = await host.spawn(command);
    owned.push(process);
    // The job may have been given up while the connection was being made.
    if (this.disposed) await process[Symbol.asyncDispose]();
    this.signal.throwIfAborted();
    return process;
  }

  private async listen(host: Host, relay: HostProcess): Promise<never> {
    for (let line; (line = await relay.readLine()) !== undefined;) {
      const report = reportSchema.parse(JSON.parse(line));
      if (report.event === "error") throw new Error(`${host.name}: ${report.message}.`);
      this.reports[report.rank]!.push(report);
      if (report.event !== "call") this.onReport();
    }
    // A rank that dies in MPI_Init leaves its reason with the launcher, which ends a moment later.
    const { code } = await relay.exited;
    await sleep(LAUNCHER_EXIT_MS / 2, undefined, { signal: this.signal });
    throw new Error(`${host.name}: ${code === 0 ? "a rank died" : "the connection was lost"}.`);
  }

  /** What each rank has reported of one kind so far. */
  reported<Name extends ReportName>(event: Name): Report<Name>[][] {
    return this.reports.map((reports) => reports.filter((report): report is Report<Name> => report.event === event));
  }

  /** What `find` returns once it returns anything. One wait at a time: a new one replaces the last. */
  until<Found>(find: () => Found | undefined | false): Promise<Found> {
    return new Promise((resolve) => {
      this.onReport = () => {
        const found = find();
        if (found) resolve(found);
      };
      this.onReport();
    });
  }

  /** Each rank's next report of one kind. */
  next<Name extends ReportName>(event: Name): Promise<Report<Name>[]> {
    const marks = this.reports.map((reports) => reports.length);
    return this.until(() => {
      const found = this.reports.map((reports, rank) =>
        reports.slice(marks[rank]).find((each) => each.event === event),
      );
      return found.every(Boolean) && (found as Report<Name>[]);
    });
  }

  hasReported(rank: number, event: ReportName): boolean {
    return this.reports[rank]!.some((report) => report.event === event);
  }

  tell(orders: string): void {
    for (const relay of this.relays) relay.write(`${orders}\n`);
  }

  ask<Name extends ReportName>(order: string, answer: Name): Promise<Report<Name>[]> {
    const answers = this.next(answer);
    this.tell(order);
    return bounded(answers, "Hearing from the ranks", ANSWER_SECONDS, this.signal);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const wasRunning = !this.signal.aborted;
    this.disposed = true;
    this.failure.abort(new Error("The job is over."));
    const end = (processes: readonly HostProcess[]): Promise<unknown> =>
      Promise.all(processes.map((process) => process[Symbol.asyncDispose]()));
    await end(this.relays);
    // With its ranks gone a launcher ends by itself, and sooner than when it is told to.
    const exits = Promise.all(this.launchers.map(({ exited }) => exited));
    if (wasRunning) await Promise.race([exits, sleep(LAUNCHER_EXIT_MS, undefined, { ref: false })]);
    await end(this.launchers);
  }
}
