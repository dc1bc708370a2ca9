/** Ranks on each host. All but one talk to all but one of the other host's; the last two exchange large messages. */
export const ECHO_RANKS = 8;
export const SMALL_STREAMS = (ECHO_RANKS - 1) ** 2;

const GAP_SECONDS = 0.08;
const LARGE_GAP_SECONDS = 0.4;
/** On the wire in both directions, with MPI's, TCP's and Ethernet's headers and an acknowledgement of each packet. */
const [SMALL_EXCHANGE_BYTES, LARGE_EXCHANGE_BYTES, CONNECTION_BYTES] = [440, 18_500, 1000];

const OPENING_BYTES = (SMALL_STREAMS + 1) * (CONNECTION_BYTES + SMALL_EXCHANGE_BYTES);
const BYTES_PER_SECOND =
  (SMALL_STREAMS * SMALL_EXCHANGE_BYTES) / GAP_SECONDS + LARGE_EXCHANGE_BYTES / LARGE_GAP_SECONDS;

export const LEAST_CAP_MEGABYTES = 0.2;

/** The most that the probe puts on a link at its full pace, both directions together, rounded up to 0.1 MB. */
export const fullPaceMegabytes = (seconds: number): number =>
  Math.ceil((OPENING_BYTES + BYTES_PER_SECOND * seconds) / 1e5) / 10;

export interface EchoPlan {
  /** The mean time between one stream's messages. */
  readonly gapSeconds: number;
  readonly largeGapSeconds: number;
  /** From the start: when the messages thin out, when the first host counts what it has sent, and the end. */
  readonly calmSeconds: number;
  readonly cutSeconds: number;
  readonly endSeconds: number;
}

/** A cap below the full pace's spreads fewer messages over the same time. */
export function planEchoes(seconds: number, capMegabytes = Infinity): EchoPlan {
  const stretch = Math.max(1, (BYTES_PER_SECOND * seconds) / (capMegabytes * 1e6 - OPENING_BYTES));
  const cutSeconds = seconds - Math.min(0.5, seconds / 10);
  return {
    gapSeconds: GAP_SECONDS * stretch,
    largeGapSeconds: LARGE_GAP_SECONDS * stretch,
    calmSeconds: cutSeconds - Math.min(2.2, seconds / 5),
    cutSeconds,
    endSeconds: seconds,
  };
}
