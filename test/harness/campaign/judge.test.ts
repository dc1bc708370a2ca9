import { expect, test } from "vitest";
import { excessDrops } from "../../../harness/campaign/check-loss.ts";
import { judge } from "../../../harness/campaign/judge.ts";
import { lossOf } from "../../loss-laws.ts";
import { paperResult, paperResults } from "../../recorded.ts";

function checksFailedAfter(change) {
  const { cell, valid } = paperResult(1, 93);
  change(valid.observation);
  return judge(cell, valid.observation).faults.map(({ check }) => check);
}

test("every recorded attempt is judged as it was when it was measured", () => {
  for (const { cell, attempts } of paperResults) {
    for (const { observation, verdict } of attempts) expect(judge(cell, observation)).toEqual(verdict);
  }
});

test.each([
  ["rtt", "an RTT 1.2 ms long", ({ reading }) => (reading.rttSamplesMs = [94.2, 95])],
  ["rtt", "an RTT 1.2 ms short", ({ reading }) => (reading.rttSamplesMs = [91.8, 93])],
  ["path", "a payload that missed the data interface", ({ reading }) => (reading.traffic.reverse.sentBytes = 5000)],
  ["path", "a rank with no TCP connection", ({ ranks }) => (ranks[1].tcpAfter = [])],
  ["settings", "changed settings", ({ reading }) => (reading.settingsChanged = true)],
  ["overload", "a late delay line", ({ reading }) => (reading.emulatorCounters.latePackets = 100)],
  ["overload", "a full delay line", ({ reading }) => (reading.emulatorCounters.overflowPackets = 1)],
  ["overload", "a late start", ({ ranks }) => (ranks[0].calls[0][0] = 0.005)],
  ["overload", "a rank short of CPU", ({ ranks }) => (ranks[0].cpuWaitSeconds = 1)],
  ["congestion-control", "another congestion control", ({ ranks }) => (ranks[0].tcpAfter[0].congestionControl = "bbr")],
  ["switch", "discards at a switch", ({ reading }) => (reading.switchCounters = { "s1 port 3": { ifInDiscards: 2 } })],
])("the %s check catches %s", (check, _what, change) => {
  expect(checksFailedAfter(change)).toEqual([check]);
});

test.each([
  ["a very slow call", ({ ranks }) => (ranks[0].calls[9][1] = 100)],
  ["far more drops than expected", ({ reading }) => (reading.traffic.forward.receivedPackets = 10)],
  ["one slow round trip among the samples", ({ reading }) => reading.rttSamplesMs.push(150)],
])("%s is no reason to reject a cell", (_what, change) => {
  expect(checksFailedAfter(change)).toEqual([]);
});

test("a train passes chance variation, and catches an ignored, halved or doubled rate", () => {
  const excess = (drops) => Math.sign(excessDrops(lossOf("poisson", 0.1), "forward", 100_000, drops));
  expect([0, 45, 70, 100, 135, 200].map(excess)).toEqual([-1, -1, 0, 0, 0, 1]);
});
