import { join } from "node:path";
import { accuracyOf } from "../estimators/throughput/accuracy.ts";
import { runCampaign } from "../harness/campaign/run-campaign.ts";
import { formatTable } from "../harness/cli/print.ts";
import { shippedPath } from "../harness/records/shipped.ts";
import { estimateCells } from "../harness/site-pair/from-run.ts";
import { readRun } from "../harness/store/read-run.ts";
import { expectedThroughput } from "../harness/throughput/expected-throughput.ts";
import { SHIPPED_ALGORITHMS } from "../harness/throughput/model-file.ts";
import { percent } from "../harness/throughput/paper-tables.ts";
import { predictThroughput, type ThroughputPrediction } from "../harness/throughput/predict.ts";
import { type Examples, readExamples } from "../harness/throughput/read-sessions.ts";
import { inScratchFolder } from "./scikit-learn/processes.ts";

const CALLS = 100_000;
const TARGET_MICROSECONDS = 10;

function timePredictions(): void {
  const rows = SHIPPED_ALGORITHMS.map((congestionControl) => {
    const microseconds = (calls: number): number => {
      const start = performance.now();
      for (let call = 0; call < calls; call++) {
        const [rttMs, lossPercent] = [10 + (call % 351), 0.01 + (call % 997) / 100];
        predictThroughput({ rttMs, lossPercent, congestionControl, capacityMbps: 100 });
      }
      return (1000 * (performance.now() - start)) / calls;
    };
    microseconds(CALLS / 10);
    const each = microseconds(CALLS);
    return [congestionControl, each.toFixed(1), each < TARGET_MICROSECONDS ? "met" : "missed"];
  });
  console.log(formatTable([["predictThroughput", "µs a call", `under ${TARGET_MICROSECONDS}`], ...rows]));
}

type Transfer = Examples["examples"][number];

function score(label: string, cases: readonly { real: number; predicted: ThroughputPrediction }[]): string[] {
  const real = Float64Array.from(cases, (each) => each.real);
  const errors = (of: (predicted: ThroughputPrediction) => number): string[] => {
    const { absoluteRatio, unfriendlyShare } = accuracyOf(
      Float64Array.from(cases, ({ predicted }) => of(predicted)),
      real,
    );
    return [absoluteRatio.median.toFixed(2), absoluteRatio.max.toFixed(1), percent(unfriendlyShare)];
  };
  const covered = cases.filter(
    ({
      real,
      predicted: {
        throughputMbps: { low, high },
      },
    }) => low <= real && real <= high,
  );
  return [
    label,
    String(cases.length),
    ...errors(({ throughputMbps }) => throughputMbps.value),
    percent(covered.length / cases.length),
    ...errors(({ pftkMbps }) => pftkMbps),
  ];
}

/** Real transfers that no model saw, predicted from what a probe of the same link found. */
async function scoreHeldOut(folder: string): Promise<void> {
  const { examples } = await readExamples(readRun(shippedPath("runs/throughput/held-out")));
  // The probes take two minutes. THROUGHPUT_PROBES names a folder in which to keep them, or to resume.
  const out = process.env["THROUGHPUT_PROBES"] ?? join(folder, "probes");
  const { cells } = estimateCells((await runCampaign("throughput-held-out-probes", { out })).folder);
  const probeOf = ({ path }: Transfer) =>
    cells.find(({ condition }) => Math.abs(condition!.loss.percent / (100 * path.lossFraction) - 1) < 1e-5);
  const ways: Record<string, (transfer: Transfer) => ThroughputPrediction | undefined> = {
    "true RTT, loss and capacity": ({ path, congestionControl }) =>
      predictThroughput({
        rttMs: 1000 * path.rttSeconds,
        lossPercent: 100 * path.lossFraction,
        capacityMbps: path.capacityBps / 1e6,
        congestionControl,
      }),
    "estimate, given the capacity": (transfer) => {
      const probe = probeOf(transfer);
      const capacityMbps = transfer.capacityBps / 1e6;
      return probe && expectedThroughput(probe, { congestionControl: probe.congestionControl, capacityMbps });
    },
    "estimate alone": (transfer) => {
      const probe = probeOf(transfer);
      return probe && expectedThroughput(probe, { congestionControl: probe.congestionControl });
    },
  };
  const rows = Object.entries(ways).flatMap(([way, predict]) =>
    ["cubic", "bbr"].map((name) =>
      score(
        `${name}: ${way}`,
        examples.flatMap((transfer) => {
          const predicted = transfer.congestionControl === name ? predict(transfer) : undefined;
          return predicted ? { real: transfer.throughputBps / 1e6, predicted } : [];
        }),
      ),
    ),
  );
  const measures = ["median AR", "worst AR", "unfriendly"];
  console.log(
    formatTable([
      ["held out", "transfers", ...measures, "covered", ...measures.map((name) => `PFTK ${name}`)],
      ...rows,
    ]),
  );
}

export async function run(): Promise<void> {
  timePredictions();
  console.log();
  await inScratchFolder(scoreHeldOut);
}
