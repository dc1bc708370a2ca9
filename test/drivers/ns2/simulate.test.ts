import { expect, test } from "vitest";
import { simulateScenario } from "../../../drivers/ns2/simulate.ts";

function oneLink({ lossFraction = 0, bps = 10e6, queuePackets = 50, packetsPerAck = 1, udpBps = 0 }) {
  const link = { bps, delaySeconds: 0.1, queue: "DropTail", queuePackets };
  const span = { path: [{ ...link, from: 0, to: 1, lossFraction }], startSeconds: 0, stopSeconds: 600 };
  const ackPath = [{ ...link, from: 1, to: 0, lossFraction: 0 }];
  const tcp = {
    ...span,
    ackPath,
    variant: "Newreno",
    mssBytes: 1000,
    packetsPerAck,
    minRtoSeconds: 1,
    timestamps: false,
  };
  const udp = { ...span, source: "CBR", packetBytes: 1000, bps: udpBps, onSeconds: 1, offSeconds: 1 };
  return { seed: 1, sessions: [tcp], otherTcp: [], udp: udpBps > 0 ? [udp] : [] };
}

const within = (share, expected) => (value) => Math.abs(value / expected - 1) < share;

test("on an empty link with random loss, the columns are the link's and the square-root law holds", async () => {
  const [session] = await simulateScenario(oneLink({ lossFraction: 0.005 }));
  expect(session).toMatchObject({ mss_bytes: 1000, packets_per_ack: 1, duration_s: 600, rto_s: 1 });
  expect(session.rtt_s).toSatisfy(within(0.02, 0.2));
  expect(session.loss_rate).toSatisfy(within(0.25, 0.005));
  expect(session.fast_retransmit_rate).toSatisfy(within(0.25, 0.005));
  expect(session.timeout_loss_rate).toBeLessThan(0.0005);
  expect(session.throughput_bps).toSatisfy(within(0.2, (1.22 * 8000) / (0.2 * Math.sqrt(0.005))));
});

test("delayed acknowledgements cost a factor of about √2", async () => {
  const [[each], [delayed]] = await Promise.all(
    [1, 2].map((packetsPerAck) => simulateScenario(oneLink({ lossFraction: 0.005, packetsPerAck }))),
  );
  expect(each.throughput_bps / delayed.throughput_bps).toSatisfy(within(0.15, Math.SQRT2));
});

test("heavy loss is mostly found by timeouts", async () => {
  const [session] = await simulateScenario(oneLink({ lossFraction: 0.2 }));
  expect(session.timeout_loss_rate).toBeGreaterThan(session.fast_retransmit_rate);
});

test("TCP gets what UDP leaves of a link", async () => {
  const [session] = await simulateScenario(oneLink({ bps: 500e3, queuePackets: 15, udpBps: 250e3 }));
  expect(session.throughput_bps).toSatisfy(within(0.1, 240e3));
});

test("a session that never loses a packet is left out", async () => {
  expect(await simulateScenario(oneLink({ bps: 60e3, queuePackets: 1e6 }))).toEqual([]);
});
