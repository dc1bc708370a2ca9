/** One message of the probe and its echo. */
export interface Exchange {
  readonly stream: number;
  readonly large: boolean;
  readonly sentMs: number;
  /** The outward delay plus a constant, the offset of the hosts' clocks. */
  readonly outwardMs: number;
  /** Undefined if no echo had come by the end. */
  readonly roundTripMs: number | undefined;
}

export interface BothWays<T> {
  readonly forward: T;
  readonly reverse: T;
}

/** What the times show of one direction. A trial is a packet whose fate no earlier loss on its stream hides. */
export interface Trials {
  readonly trials: number;
  /** Each late trial's number, in the order of sending, and by how many milliseconds it was late. */
  readonly stalls: readonly (readonly [trial: number, lateMs: number])[];
  /** Those of the trials, and of the stalls, that were sent while a queue stood on the path. */
  readonly queuedTrials: number;
  readonly queuedStalls: number;
}

/** What the probe's times show. Enough to estimate from, and a hundredth the size of the exchanges. */
export interface Timings extends BothWays<Trials> {
  /** Trials still late at the end, in a direction that is not known. */
  readonly unanswered: number;
  /** How many exchanges were on time both ways, and percentiles 0 to 100 of their round trips. */
  readonly promptExchanges: number;
  readonly percentilesMs: readonly number[];
  /** The prompt round trips of the calm at the end, in order. */
  readonly calmMs: readonly number[];
  readonly largeMs: readonly number[];
}

/** Data segments in one direction, by the sender's sockets and the receiver's. */
export interface Segments {
  readonly sent: number;
  readonly received: number;
  readonly retransmitted: number;
  readonly unacknowledged: number;
}

export interface ProbeTrace {
  readonly seconds: number;
  readonly timings: Timings;
  /** Absent where a kernel keeps no such counters. */
  readonly segments?: { readonly small: BothWays<Segments>; readonly large: BothWays<Segments> } | undefined;
  /** Of the first host's sockets and the second's. */
  readonly congestionControl: readonly [string, string];
  /** The same for the stream of large messages, where it is known. The probe takes that stream off BBR. */
  readonly largeCongestionControl?: readonly string[] | undefined;
  readonly mssBytes: number;
}

export interface Interval {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}
