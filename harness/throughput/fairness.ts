import { dumbbellScenario } from "../../drivers/ns2/dumbbell.ts";
import type { SimulatedSession } from "../../drivers/ns2/session.ts";
import { simulateScenario } from "../../drivers/ns2/simulate.ts";
import { inSeries } from "./series.ts";

/** Two sessions on one bottleneck; the first has the shorter RTT. Both formulas say that the two ratios are equal. */
export interface FairnessPair {
  readonly scenario: number;
  /** The second's RTT over the first's. */
  readonly inverseRttRatio: number;
  /** The first's throughput over the second's. */
  readonly throughputRatio: number;
}

export interface FairnessOptions {
  readonly scenarios?: number | undefined;
  readonly seed?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

const MOST_LOSS_FRACTION = 0.02;

/** The RTT-fairness experiment of the paper's Figure 1, in ns-2. A scenario that lost 2 % or more is left out. */
export async function rttFairness({ scenarios = 100, seed = 1, signal }: FairnessOptions = {}): Promise<
  FairnessPair[]
> {
  const results = await inSeries({ signal, wanted: (index) => index < scenarios }, (index, stop) =>
    simulateScenario(dumbbellScenario(seed, index), stop),
  );
  return results.flatMap((all, scenario) => {
    const total = (of: (session: SimulatedSession) => number): number => all.reduce((sum, each) => sum + of(each), 0);
    const sent = ({ throughput_bps, loss_rate }: SimulatedSession): number => throughput_bps / (1 - loss_rate);
    if (total((session) => sent(session) * session.loss_rate) >= MOST_LOSS_FRACTION * total(sent)) return [];
    const sessions = all.toSorted((a, b) => a.rtt_s - b.rtt_s);
    return sessions.flatMap((near, at) =>
      sessions.slice(at + 1).map((far) => ({
        scenario,
        inverseRttRatio: far.rtt_s / near.rtt_s,
        throughputRatio: near.throughput_bps / far.throughput_bps,
      })),
    );
  });
}
