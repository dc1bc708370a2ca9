import { expect, test } from "vitest";
import { capacityFromProbe } from "../../../estimators/throughput/capacity.ts";

function read(algorithm, rttMs, largeMs, lost = 0, resent = 0, largeAlgorithm) {
  const large = { forward: { retransmitted: resent }, reverse: { retransmitted: 0 } };
  const largeCongestionControl = largeAlgorithm && [largeAlgorithm, largeAlgorithm];
  const small = { forward: { sent: 100, received: 100 - lost }, reverse: { sent: 100, received: 100 } };
  const timings = { percentilesMs: [rttMs], largeMs };
  return capacityFromProbe({
    timings,
    segments: { small, large },
    congestionControl: [algorithm, algorithm],
    largeCongestionControl,
  });
}

test("the quickest large message gives the capacity", () => {
  // Timed on a link that was set to 15.38 Mb/s.
  expect(read("cubic", 184.36, [193.45, 193.24, 400])).toEqual({ leastMbps: expect.closeTo(15.38, 0), reached: "yes" });
});

test("under BBR, large messages that were sent under Reno still give the capacity", () => {
  expect(read("bbr", 184.36, [193.24]).reached).toBe("unknown");
  expect(read("bbr", 184.36, [193.24], 0, 0, "reno").reached).toBe("yes");
});

test("a time that pacing or a small window can explain is only a bound", () => {
  expect(read("bbr", 130, [150, 164]).reached).toBe("unknown");
  expect(read("cubic", 130, [160]).reached).toBe("probably");
  expect(read("cubic", 130, [270], 3).reached).toBe("unknown");
  expect(read("cubic", 130, [270, 400], 1, 2).reached).toBe("unknown");
  expect(read("bbr", 33, [53], 5).reached).toBe("unknown");
  expect(read("bbr", 10, [40]).reached).toBe("yes");
  expect(read("cubic", 10, [])).toBeUndefined();
});
