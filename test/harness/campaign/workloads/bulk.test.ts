import { expect, test } from "vitest";
import { transferOf } from "../../../../harness/campaign/workloads/bulk.ts";

const idle = { bytesAcked: 50, dataSegmentsOut: 2, retransmits: 0, rttUs: 1, rttVarUs: 1 };
const samples = (timeouts) =>
  [0, 1, 2].map((step) => ({
    seconds: step,
    tcp: [
      idle,
      {
        bytesAcked: 10 + 1000 * step,
        dataSegmentsOut: 5 + 9 * step,
        retransmits: step,
        rttUs: 20 + step,
        timeouts: timeouts?.[step],
      },
    ],
    host: { TCPTimeouts: 100 + 4 * step, TCPSackRecovery: 7 + step, TCPRenoRecovery: 2 * step },
  }));

test("a transfer is the growth of the busiest socket's counters", () => {
  expect(transferOf(samples([1, 1, 4]))).toMatchObject({
    seconds: 2,
    bytesAcked: 2000,
    segmentsSent: 18,
    retransmits: 2,
    timeouts: 3,
    timeoutsCountedBy: "socket",
    fastRetransmits: 6,
    rttUs: [21, 22],
  });
});

test("where a socket does not count timeouts, the host's count stands in and is marked", () => {
  expect(transferOf(samples(undefined))).toMatchObject({ timeouts: 8, timeoutsCountedBy: "host" });
});
