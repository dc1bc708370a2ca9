import { quantileOfSorted } from "../linalg/statistics.ts";
import type { Exchange, Timings, Trials } from "./trace.ts";

/** TCP takes at least 200 ms to resend a lone packet, and over a round trip to resend one that others follow. */
const LEAST_STALL_MS = 140;
/** A queue or a pause delays packets but keeps their order; only a lost one is overtaken. */
const OVERTAKEN_MS = 30;
const NEIGHBOURS = 16;
/** A round trip this far above the least has met a queue. */
export const QUEUE_MS = 3;
/** The probe's own queue, if it built one, has drained this long into the calm. */
const SETTLING_MS = 300;

interface Trip {
  readonly exchange: Exchange;
  readonly leftMs: number;
  readonly delayMs: number;
}

const ascending = (values: readonly number[]): Float64Array => Float64Array.from(values).sort();
const rounded = (ms: number): number => Math.round(ms * 100) / 100;

/** The least of the values that follow each one; near the end, of the last few. Never the value itself. */
function leastNearby(values: readonly number[]): number[] {
  return values.map((value, index) => {
    const last = Math.min(values.length - 1, index + NEIGHBOURS);
    let least = values.length > 1 ? Infinity : value;
    for (let other = Math.max(0, last - NEIGHBOURS); other <= last; other++)
      if (other !== index) least = Math.min(least, values[other]!);
    return least;
  });
}

/** How late each stalled trip was, against those that left just after it: clock offset and queueing cancel. */
function lateTrips(trips: readonly Trip[], floorMs: number): Map<Exchange, number> {
  const nearby = leastNearby(trips.map(({ delayMs }) => delayMs));
  const excess = trips.map(({ delayMs }, index) => delayMs - nearby[index]!);
  const jitterMs = 8 * quantileOfSorted(ascending(excess), 0.25);
  const thresholdMs = Math.max(LEAST_STALL_MS, 0.9 * floorMs, jitterMs || 0);
  const late = new Map<Exchange, number>();
  let soonestLaterMs = Infinity;
  for (let index = trips.length - 1; index >= 0; index--) {
    const { exchange, leftMs, delayMs } = trips[index]!;
    const overtaken = leftMs + delayMs > soonestLaterMs + OVERTAKEN_MS || index >= trips.length - NEIGHBOURS;
    if (overtaken && excess[index]! > thresholdMs) late.set(exchange, excess[index]!);
    soonestLaterMs = Math.min(soonestLaterMs, leftMs + delayMs);
  }
  return late;
}

/** Each stream's first exchange includes its connection, so it shows neither delay nor loss. */
function afterConnecting(exchanges: readonly Exchange[]): Exchange[] {
  const seen = new Set<number>();
  return exchanges.filter(({ stream }) => seen.has(stream) || !seen.add(stream));
}

/** TCP delivers in order, so whatever is sent behind a stalled exchange is late whether or not it was lost. */
function unhidden(exchanges: readonly Exchange[], isStalled: (exchange: Exchange) => boolean): Set<Exchange> {
  const hiddenUntilMs = new Map<number, number>();
  const visible = new Set<Exchange>();
  for (const exchange of exchanges) {
    const { stream, sentMs, roundTripMs = Infinity } = exchange;
    // Half a tick, for the rounding of the two times.
    const hidden = sentMs < (hiddenUntilMs.get(stream) ?? -Infinity) - 0.005;
    if (!hidden) visible.add(exchange);
    if (hidden || isStalled(exchange)) hiddenUntilMs.set(stream, sentMs + roundTripMs);
  }
  return visible;
}

/** A queue drops a packet when it is full, and then the nearest ones that got in, before or after, have had to wait. */
function besideWaiting(
  exchanges: readonly Exchange[],
  waited: (exchange: Exchange) => boolean | undefined,
): Set<Exchange> {
  const found = new Set<Exchange>();
  for (const order of [exchanges, exchanges.toReversed()]) {
    let lastWaited = false;
    for (const exchange of order) {
      if (lastWaited) found.add(exchange);
      lastWaited = waited(exchange) ?? lastWaited;
    }
  }
  return found;
}

/** Reduces the exchanges, in the order of sending, to what they show of delay and loss. At least one has an echo. */
export function findStalls(exchanges: readonly Exchange[], calmAtMs: number): Timings {
  const connected = afterConnecting(exchanges);
  const small = connected.filter(({ large }) => !large);
  const answered = small.filter(({ roundTripMs }) => roundTripMs !== undefined);
  const floorMs = exchanges.reduce((least, { roundTripMs = Infinity }) => Math.min(least, roundTripMs), Infinity);

  const outward = answered.map((exchange) => ({ exchange, leftMs: exchange.sentMs, delayMs: exchange.outwardMs }));
  const homeward = outward
    .map(({ exchange, leftMs, delayMs }) => ({
      exchange,
      leftMs: leftMs + delayMs,
      delayMs: exchange.roundTripMs! - delayMs,
    }))
    .sort((a, b) => a.leftMs - b.leftMs);
  const [lateOutward, lateHomeward] = [lateTrips(outward, floorMs), lateTrips(homeward, floorMs)];
  const isStalled = (exchange: Exchange): boolean =>
    exchange.roundTripMs === undefined || lateOutward.has(exchange) || lateHomeward.has(exchange);
  const visible = unhidden(small, isStalled);
  const queued = besideWaiting([...visible], (exchange) =>
    isStalled(exchange) ? undefined : exchange.roundTripMs! > floorMs + QUEUE_MS,
  );

  function trialsOf(trips: readonly Trip[], late: Map<Exchange, number>): Trials {
    const trials = trips.map(({ exchange }) => exchange).filter((exchange) => visible.has(exchange));
    const inQueue = trials.filter((exchange) => queued.has(exchange));
    return {
      trials: trials.length,
      stalls: trials.flatMap((exchange, trial) =>
        late.has(exchange) ? [[trial, Math.round(late.get(exchange)!)]] : [],
      ),
      queuedTrials: inQueue.length,
      queuedStalls: inQueue.filter((exchange) => late.has(exchange)).length,
    };
  }

  const prompt = [...visible].filter((exchange) => !isStalled(exchange));
  const sorted = ascending([floorMs, ...prompt.map(({ roundTripMs }) => roundTripMs!)]);
  return {
    forward: trialsOf(outward, lateOutward),
    reverse: trialsOf(homeward, lateHomeward),
    unanswered: [...visible].filter(({ roundTripMs }) => roundTripMs === undefined).length,
    promptExchanges: prompt.length,
    percentilesMs: Array.from({ length: 101 }, (_, percent) => rounded(quantileOfSorted(sorted, percent / 100))),
    calmMs: prompt.filter(({ sentMs }) => sentMs > calmAtMs + SETTLING_MS).map(({ roundTripMs }) => roundTripMs!),
    // The large stream's second message is small too.
    largeMs: connected.flatMap(({ large, roundTripMs }) => (large ? (roundTripMs ?? []) : [])).slice(1),
  };
}
