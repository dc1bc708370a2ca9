import { lossInterval } from "../../estimators/link/drop-count.ts";
import type { LinkEstimate, Unfamiliar } from "../../estimators/link/estimate-link.ts";
import { QUEUE_MS } from "../../estimators/link/find-stalls.ts";
import type { Setting } from "../../estimators/link/link-model.ts";
import { hasFewDrops } from "../../estimators/link/read-trace.ts";
import type { ProbeTrace } from "../../estimators/link/trace.ts";
import { digits } from "./estimate.ts";

export const MOST_BUDGET_SECONDS = 3600;
/** Enough for a rate within a factor of 1.5, 19 times in 20. */
const USEFUL_DROPS = 25;
const BURSTY_DISPERSION = 1.8;

function roundTripNotes({ reading: { roundTrip } }: LinkEstimate): string[] {
  const { variation, leastMs, typicalMs } = roundTrip;
  const [least, typical] = [leastMs.toFixed(1), typicalMs.toFixed(1)];
  if (variation === "jitter")
    return [`The path has jitter. The RTT given is the median; the quickest took ${least} ms.`];
  if (typicalMs - leastMs <= QUEUE_MS) return [];
  return [
    `Other traffic, or a busy host, delays many packets. The RTT given is without that; the median was ${typical} ms.`,
  ];
}

function budgetNotes({ reading, lossPercent }: LinkEstimate, { seconds }: ProbeTrace): string[] {
  if (!hasFewDrops(reading.loss)) return [];
  const drops = reading.loss.count.drops / reading.loss.dispersion;
  const factor = Math.min(MOST_BUDGET_SECONDS / seconds, drops >= 1 ? USEFUL_DROPS / drops : 10);
  if (factor < 1.5) return ["There were too few drops for a rate, even at the longest budget."];
  const gain =
    drops >= 1 ? "should see enough for one" : `could show loss down to ${digits(lossPercent.high / factor, 1)} %`;
  return [
    `There were too few drops for a rate. A probe with --budget ${digits(Math.ceil(seconds * factor), 2)}s ${gain}.`,
  ];
}

function lossNotes({ reading }: LinkEstimate): string[] {
  const { loss, queue, largePackets, countersDisagree } = reading;
  const notes: string[] = [];
  if (loss.dispersion > BURSTY_DISPERSION && !hasFewDrops(loss))
    notes.push("Drops come in bursts, so the interval is wider than their number alone would make it.");
  if (queue) {
    const otherwise = `${digits(lossInterval(queue.otherwise).value, 2)} %`;
    notes.push(
      queue.leftOut
        ? `The probe filled a queue on this path. Drops while it stood are left out; with them the loss is ${otherwise}.`
        : `Some drops may be those of a queue that ${queue.of === "probe" ? "the probe" : "other traffic"} fills. ` +
            `While none stood, ${queue.otherwise.drops} of ${queue.otherwise.packets} packets were lost.`,
    );
  }
  if (largePackets) {
    notes.push(
      `Bursts of full-size packets lost ${digits(lossInterval(largePackets).value, 2)} %, more than small packets: ` +
        (largePackets.cause === "size"
          ? "a sign of bit errors or a small buffer. The interval includes that rate."
          : "a sign of a very small buffer or a wrong MTU, which would hold a transfer back."),
    );
  }
  if (countersDisagree)
    notes.push("The two hosts' TCP counters disagree, as they do behind a proxy, so loss is read from the times.");
  return notes;
}

function unfamiliarNotes({ unfamiliar, rttMs }: LinkEstimate, trace: ProbeTrace, { mpi, mtu }: Setting): string[] {
  const ways: Record<Unfamiliar, string> = {
    "congestion control": `congestion control ${[...new Set(trace.congestionControl)].join(" with ")}`,
    MPI: `${mpi}`,
    MTU: `an MTU of ${mtu}`,
    RTT: `an RTT of ${digits(rttMs.value)} ms`,
    loss: "so much loss",
  };
  if (unfamiliar.length === 0) return [];
  const list = unfamiliar.map((way) => ways[way]).join(" or ");
  return [`The model was not trained on ${list}, so this is the plain count, with a wider interval for loss.`];
}

export const probeNotes = (estimate: LinkEstimate, trace: ProbeTrace, setting: Setting): string[] => [
  ...budgetNotes(estimate, trace),
  ...lossNotes(estimate),
  ...roundTripNotes(estimate),
  ...unfamiliarNotes(estimate, trace, setting),
];
