import { type Matrix, matrixFromRows } from "../linalg/matrix.ts";
import { lossLimitedBps, lossOf } from "./formulas.ts";
import { ceilingBps, type FeatureSet, INPUTS, type Session, sessionOn } from "./session.ts";

/** Where the relative features hold the logarithm of the loss rate. */
export const LOG_LOSS_COLUMN = 0;

/** Keeps the logarithm of a share finite at 0. */
const logShare = (share: number): number => Math.log(share + 1e-3);

/**
 * Mostly ratios without a unit. TCP's throughput in packets a round trip depends on little else, so what is learnt
 * on one network carries over to others of any speed and size.
 */
function relativeFeatures(session: Session, set: FeatureSet): number[] {
  const { rttSeconds: rtt, rtoSeconds: rto, packetsPerAck, mssBytes, timeoutFraction } = session;
  const p = lossOf(session);
  const ceiling = Math.min(ceilingBps(session), 1e15);
  const features = [
    Math.log(p),
    Math.log(rtt),
    logShare(rto / rtt),
    Math.log(packetsPerAck),
    Math.log(mssBytes),
    Math.log(Math.max(lossLimitedBps(session) / ceiling, 1e-3)),
  ];
  if (set === "base") return features;

  // PFTK guesses how many losses end in a timeout. These compare the time that the real ones took with its guess.
  const formulaSeconds = (8 * mssBytes) / lossLimitedBps(session);
  const timeoutShare = Math.min(timeoutFraction / p, 1);
  const avoidanceSeconds = rtt * Math.sqrt((2 * packetsPerAck * p) / 3);
  features.push(
    Math.sqrt(timeoutShare),
    Math.log(timeoutFraction + 1e-4),
    Math.log((avoidanceSeconds + timeoutFraction * rto * (1 + 4 * timeoutShare)) / formulaSeconds),
  );
  if (set === "timeouts") return features;

  const { rttMinSeconds: least, rttMaxSeconds: most, rttStdevSeconds: stdev, durationSeconds } = session;
  features.push(
    least / rtt,
    logShare(most / rtt),
    logShare(stdev / rtt),
    Math.log(durationSeconds / rtt),
    // Losses expected in the whole session: with few, slow start weighs more than the steady state.
    Math.log((p * durationSeconds) / formulaSeconds),
    (rtt - least) / Math.max(most - least, 1e-3 * rtt),
    logShare(Math.max(rto - rtt, 0) / Math.max(stdev, 1e-3 * rtt)),
  );
  return features;
}

/** `plain` is the paper's form: the columns as they are. */
export type Form = "plain" | "relative";

export const featuresOf = (sessions: readonly Session[], set: FeatureSet, form: Form): Matrix =>
  matrixFromRows(
    sessions.map((session) =>
      form === "plain" ? INPUTS[set].map((name) => session[name]) : relativeFeatures(session, set),
    ),
  );

const ANY_SESSION = sessionOn({ rttSeconds: 1, lossFraction: 1, mssBytes: 1, capacityBps: 1, windowBytes: 1 });

export const featureCount = (set: FeatureSet, form: Form): number => featuresOf([ANY_SESSION], set, form).columns;
