import type { FormulaInputs } from "./formulas.ts";

/** One long TCP transfer. What was not recorded is NaN. */
export interface Session extends FormulaInputs {
  /** Retransmission timeouts a packet sent. */
  readonly timeoutFraction: number;
  readonly rttMinSeconds: number;
  readonly rttMaxSeconds: number;
  readonly rttStdevSeconds: number;
  readonly durationSeconds: number;
  /** Infinity where it is not known. */
  readonly capacityBps: number;
}

/** What can be known before a transfer starts: the RTT and loss are the path's, without the transfer's own queue. */
export type Path = Pick<Session, "rttSeconds" | "lossFraction" | "mssBytes" | "capacityBps" | "windowBytes">;

/** A session with its outcome. */
export interface Example extends Session {
  readonly throughputBps: number;
  /** Recoveries begun by duplicate acknowledgements, for each packet sent. */
  readonly fastRetransmitFraction: number;
  readonly path: Path;
  readonly congestionControl: string | undefined;
  /** Sessions of one group, such as a topology, are held out together. */
  readonly group: string | undefined;
}

export const FEATURE_SETS = ["base", "timeouts", "all"] as const;
export type FeatureSet = (typeof FEATURE_SETS)[number];

const BASE = ["rttSeconds", "lossFraction", "rtoSeconds", "mssBytes", "packetsPerAck"] as const;

/** The paper's "base", "intermediate" and "global" attributes. */
export const INPUTS = {
  base: BASE,
  timeouts: [...BASE, "timeoutFraction"],
  all: [...BASE, "timeoutFraction", "rttMinSeconds", "rttMaxSeconds", "rttStdevSeconds", "durationSeconds"],
} as const satisfies Record<FeatureSet, readonly (keyof Session)[]>;

export const hasInputs = (session: Session, set: FeatureSet): boolean =>
  INPUTS[set].every((name) => !Number.isNaN(session[name]));

/** Linux's, and ns-2's. */
export const MIN_RTO_SECONDS = 0.2;

export const ceilingBps = ({ capacityBps, windowBytes, rttSeconds }: Path): number =>
  Math.min(capacityBps, (8 * windowBytes) / rttSeconds);

/** The session that a path suggests: a steady RTT, and a window that grows as if each packet were acknowledged. */
export const sessionOn = (path: Path, timeoutFraction = NaN): Session => ({
  rttSeconds: path.rttSeconds,
  lossFraction: path.lossFraction,
  rtoSeconds: path.rttSeconds + MIN_RTO_SECONDS,
  mssBytes: path.mssBytes,
  packetsPerAck: 1,
  windowBytes: path.windowBytes,
  timeoutFraction,
  rttMinSeconds: NaN,
  rttMaxSeconds: NaN,
  rttStdevSeconds: NaN,
  durationSeconds: NaN,
  capacityBps: path.capacityBps,
});
