import { seededChance } from "../../../chance/chance.ts";
import { findStalls } from "../../../estimators/link/find-stalls.ts";

const [STREAMS, END_MS, CALM_MS, CLOCK_OFFSET_MS] = [49, 20_000, 18_000, 123_456];

/**
 * Ping-pong on 49 streams over a path whose one-way delays and drops the test chooses. A dropped packet comes a timeout
 * late. Returns the probe's trace, and the drops that were really made.
 */
export function simulatedProbe({ rttMs = 100, extraMs = () => 0, isDropped = () => false, seed = 1 } = {}) {
  const chance = seededChance(seed, "path");
  const due = Array.from({ length: STREAMS }, () => 400 * chance());
  const [exchanges, dropped] = [[], { forward: 0, reverse: 0 }];
  const oneWayMs = (direction, atMs, counts) => {
    const lost = counts && isDropped(direction, atMs, chance);
    dropped[direction] += Number(lost);
    return rttMs / 2 + extraMs(direction, atMs, chance) + (lost ? 200 + rttMs : 0);
  };
  for (const opened = new Set(); Math.min(...due) < END_MS;) {
    const sentMs = Math.min(...due);
    const stream = due.indexOf(sentMs);
    const outMs = oneWayMs("forward", sentMs, opened.has(stream));
    const roundTripMs = outMs + oneWayMs("reverse", sentMs + outMs, opened.has(stream));
    opened.add(stream);
    exchanges.push({ stream, large: false, sentMs, outwardMs: outMs + CLOCK_OFFSET_MS, roundTripMs });
    due[stream] = sentMs + Math.max(roundTripMs, (sentMs > CALM_MS ? 960 : 80) * (0.5 + chance()));
  }
  const timings = findStalls(exchanges, CALM_MS);
  return { dropped, trace: { seconds: 20, timings, congestionControl: ["cubic", "cubic"], mssBytes: 1448 } };
}

export const atRandom = (share) => (_direction, _atMs, chance) => chance() < share;
