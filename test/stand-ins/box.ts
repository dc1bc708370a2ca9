/**
 * What the stand-in devices have in common: a delay and a drop setting for each direction, which act on real packets
 * through a local pair's delay line. `ignores` lists settings that it takes without acting on them.
 */
export function box(line) {
  let inForce;
  const device = {
    ignores: [],
    async impair(ways) {
      if (!line) return;
      const addedRttMs = device.ignores.includes("delay") ? 0 : ways[0].delayMs + ways[1].delayMs;
      await line.setDelay({ addedRttMs });
      const [forward, reverse] = ways.map(({ drop }) => drop);
      const direction = forward && reverse ? "both" : forward ? "forward" : "reverse";
      const drop = forward ?? reverse;
      const loss = drop && { gaussianDeviation: 0.25, burstPackets: 1, seed: 1, direction, ...drop };
      if (device.ignores.includes(loss ? "loss" : "no loss") || inForce === JSON.stringify(loss)) return;
      inForce = JSON.stringify(loss);
      await line.setLoss(loss);
    },
    counters: async () => (await line?.counters()) ?? { packets: 0, droppedPackets: 0 },
  };
  return device;
}
