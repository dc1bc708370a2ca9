import { seededChance } from "../../chance/chance.ts";
import { drawing } from "./draw.ts";
import { LONG_SESSION_SECONDS, type Scenario, simulatorSeed, type TcpFlow, type UdpFlow } from "./scenario.ts";
import type { Hop } from "./topology.ts";

const MSS_BYTES = 1000;
const ACCESS_BPS = 100e6;
const [ROUTER, RECEIVER] = [0, 1];

function duplex(from: number, to: number, bps: number, delaySeconds: number, queuePackets: number): [Hop, Hop] {
  const link = { bps, delaySeconds, queuePackets, queue: "DropTail", lossFraction: 0 } as const;
  return [
    { ...link, from, to },
    { ...link, from: to, to: from },
  ];
}

/** The experiment of the paper's Figure 1: NewReno sessions that differ only in RTT share one bottleneck. */
export function dumbbellScenario(seed: number, index: number): Scenario {
  const draw = drawing(seededChance(seed, "dumbbell", index));
  const count = 2 + draw.index(6);
  // Room for some twenty packets a session, which mostly keeps the loss under 2 %.
  const bps = count * draw.logUniform(300e3, 900e3);
  const [out, back] = duplex(ROUTER, RECEIVER, bps, 0.01, Math.round(count * draw.uniform(8, 20)));
  const sessions = Array.from({ length: count }, (_, session): TcpFlow => {
    const [up, down] = duplex(2 + session, ROUTER, ACCESS_BPS, draw.logUniform(0.01, 0.5), 1000);
    const startSeconds = draw.uniform(0, 5);
    return {
      path: [up, out],
      ackPath: [back, down],
      startSeconds,
      stopSeconds: startSeconds + LONG_SESSION_SECONDS,
      variant: "Newreno",
      mssBytes: MSS_BYTES,
      packetsPerAck: 1,
      minRtoSeconds: 0.2,
      timestamps: false,
    };
  });
  // Without something random to jostle the acknowledgements, a drop-tail queue locks onto one session's phase.
  const noise: UdpFlow = {
    path: [back],
    startSeconds: 0,
    stopSeconds: LONG_SESSION_SECONDS + 5,
    source: "CBR",
    packetBytes: 1500,
    bps: bps / 5,
    onSeconds: 0,
    offSeconds: 0,
  };
  return { seed: simulatorSeed(seed, index), sessions, otherTcp: [], udp: [noise] };
}
