import { CommandFailed } from "../../drivers/host/run-command.ts";
import { NoCompiler, type Transport } from "../../drivers/mpi/build-probe.ts";
import { ECHO_RANKS, planEchoes } from "../../drivers/mpi/echo-plan.ts";
import type { Ends } from "../../drivers/mpi/endpoint.ts";
import { Job, launchApart } from "../../drivers/mpi/job.ts";
import { chooseLauncher, launcherName } from "../../drivers/mpi/launchers.ts";
import { mpiSchema } from "../../drivers/mpi/mpi-config.ts";
import { NoEcho } from "../../drivers/mpi/run-echoes.ts";
import type { ProbeTrace } from "../../estimators/link/trace.ts";
import { traceProbe } from "../campaign/workloads/site-pair.ts";

export interface ProbeOrders {
  readonly budgetSeconds: number;
  readonly capMegabytes: number | undefined;
  readonly congestionControl: string | undefined;
  /** Undefined: MPI if it starts, else plain TCP. */
  readonly transport: Transport | undefined;
  /** For plain TCP; 0 takes any free one. */
  readonly port: number;
  /** For plain TCP: where each host is dialled, if not at its interface's own address. */
  readonly addresses: readonly [string, string] | undefined;
  /** When the command began, by `performance.now()`. */
  readonly beganMs: number;
  readonly notice: (message: string) => void;
  readonly signal: AbortSignal;
}

export interface Probed {
  readonly ends: Ends;
  readonly transport: Transport;
  readonly trace: ProbeTrace;
}

interface Try {
  readonly transport: Transport;
  readonly startSeconds: number;
  readonly firstEchoSeconds: number;
}

/** The whole command may take 10 s more than its budget. This much of that may go before the probe begins. */
const START_ALLOWANCE_SECONDS = 7;
const PATIENT: Omit<Try, "transport"> = { startSeconds: 60, firstEchoSeconds: 12 };
/** A start that fails this soon was refused, not lost on the way, and is worth another go before the fallback. */
const QUICK_FAILURE_SECONDS = 1.5;
const TRIES = 3;
const ANY_LAUNCHER = mpiSchema.parse({});

const firstLine = (error: unknown): string =>
  (error as Error).message.replace(/-{5,}/g, "").replace(/\s+/g, " ").trim().slice(0, 300).replace(/\.$/, "");

const firstSentence = (error: unknown): string => firstLine(error).split(". ")[0]!;

const fallingBack = (reason: string): string =>
  `MPI can't start between these hosts (${reason}). Using --transport tcp.`;

function whyNoConnection(job: Job, ends: Ends, { message }: NoEcho): string {
  const places = job.reported("ready").map(([ready], end) => {
    const { name, dataAddress } = ends[end]!.facts;
    const { port, whyNoPort } = ready!;
    return port ? `${name} listened on ${dataAddress}:${port}` : `${name} can't listen (${whyNoPort})`;
  });
  return (
    `Neither host reached the other (${message}): ${places.join(", and ")}. Name a TCP port that is open on one of ` +
    "them with --port, the network that joins them with --interface, or their public addresses with --addresses."
  );
}

class Prober {
  constructor(private readonly orders: ProbeOrders) {}

  get elapsedSeconds(): number {
    return (performance.now() - this.orders.beganMs) / 1000;
  }

  /** A slow start comes out of the probe, down to half of it. */
  private secondsLeft(): number {
    const { budgetSeconds } = this.orders;
    const left = budgetSeconds + START_ALLOWANCE_SECONDS - this.elapsedSeconds;
    return Math.max(budgetSeconds / 2, Math.min(budgetSeconds, Math.floor(left * 10) / 10));
  }

  async once(ends: Ends, { transport, startSeconds, firstEchoSeconds }: Try): Promise<Probed> {
    const { budgetSeconds, capMegabytes, congestionControl, port, addresses, notice, signal } = this.orders;
    const overMpi = transport === "mpi";
    const launcher = overMpi ? chooseLauncher(ends, ANY_LAUNCHER) : launchApart;
    await using job = new Job(ends, {
      pairs: overMpi ? ECHO_RANKS : 1,
      tcpPort: overMpi ? undefined : port,
      congestionControl,
      startsUnpaced: true,
      sleepingRanks: true,
      skipRoundTrips: true,
      lifetimeSeconds: budgetSeconds + 4 * PATIENT.startSeconds,
      signal,
    });
    await job.start(launcher, startSeconds);
    const seconds = this.secondsLeft();
    const trace = await traceProbe(job, {
      plan: planEchoes(seconds, capMegabytes),
      addresses: overMpi ? undefined : (addresses ?? [ends[0].facts.dataAddress, ends[1].facts.dataAddress]),
      firstEchoSeconds,
      onFirstEcho: () => notice(`Probing over ${overMpi ? ends[0].facts.mpi : "plain TCP"} for ${seconds} s.`),
    }).catch((error: unknown) => {
      throw error instanceof NoEcho && !overMpi ? new NoEcho(whyNoConnection(job, ends, error)) : error;
    });
    return { ends, transport, trace };
  }

  /** Tries again after a failed start. A path that carried nothing for so long is closed, and is not tried again. */
  async patiently(ends: Ends, transport: Transport): Promise<Probed> {
    for (let tried = 1; ; tried++) {
      try {
        return await this.once(ends, { transport, ...PATIENT });
      } catch (error) {
        this.orders.signal.throwIfAborted();
        if (error instanceof NoEcho && transport === "mpi")
          throw new Error(`MPI started, but ${error.message}. Try --transport tcp, which needs only one open --port.`);
        if (error instanceof NoEcho || tried === TRIES) throw error;
        this.orders.notice(`The probe failed (${firstLine(error)}). Trying again.`);
      }
    }
  }

  /** Gives MPI a few seconds, since behind a firewall it hangs instead of failing. */
  async mpiOrTcp(ends: Ends): Promise<Probed> {
    const { notice, signal } = this.orders;
    // How long the hosts took to prepare shows how slow the way to them is.
    const brief: Try = { transport: "mpi", startSeconds: Math.max(5, 1.5 * this.elapsedSeconds), firstEchoSeconds: 3 };
    let failure: unknown;
    let tookSeconds = 0;
    for (let tried = 0; tried < 2 && tookSeconds < QUICK_FAILURE_SECONDS; tried++) {
      const beganSeconds = this.elapsedSeconds;
      try {
        return await this.once(ends, brief);
      } catch (error) {
        signal.throwIfAborted();
        [failure, tookSeconds] = [error, this.elapsedSeconds - beganSeconds];
      }
    }
    notice(fallingBack(firstLine(failure)));
    return this.patiently(ends, "tcp");
  }
}

/** Probes the path between two hosts, over MPI if that can be had. `prepare` builds the probe on both. */
export async function probePair(
  prepare: (transport: Transport) => Promise<Ends>,
  orders: ProbeOrders,
): Promise<Probed> {
  const prober = new Prober(orders);
  if (orders.transport === "tcp") return prober.patiently(await prepare("tcp"), "tcp");
  let ends: Ends;
  try {
    ends = await prepare("mpi");
  } catch (error) {
    const isMpiFault = error instanceof NoCompiler || (error instanceof CommandFailed && error.exit.code !== undefined);
    if (orders.transport || !isMpiFault) throw error;
    orders.notice(fallingBack(firstSentence(error)));
    return prober.patiently(await prepare("tcp"), "tcp");
  }
  try {
    launcherName(ends, ANY_LAUNCHER);
  } catch (error) {
    if (orders.transport) throw new Error(`${(error as Error).message} Or use --transport tcp.`, { cause: error });
    orders.notice(fallingBack(firstSentence(error)));
    return prober.patiently(ends, "tcp");
  }
  return orders.transport ? prober.patiently(ends, "mpi") : prober.mpiOrTcp(ends);
}
