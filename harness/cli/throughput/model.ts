import { type Command, Option } from "commander";
import { METHOD_NAMES } from "../../../estimators/regression/method.ts";
import { FEATURE_SETS } from "../../../estimators/throughput/session.ts";
import { describeThroughput } from "../../throughput/describe.ts";
import type { ThroughputFitOptions } from "../../throughput/fit.ts";
import type { ThroughputQuery } from "../../throughput/predict.ts";
import { integerFrom, numberFrom } from "../arguments.ts";
import { printNote, printResult } from "../print.ts";
import { refuseOverwriting } from "../refuse-overwriting.ts";

export function declareFit(throughput: Command): void {
  throughput
    .command("fit")
    .description("fit a throughput model for each congestion control in the data, and save it")
    .argument("<table...>", "throughput tables, or runs of `throughput measure`")
    .requiredOption("--out <model>", "the model's file; packed with gzip if it ends in .gz")
    .addOption(
      new Option("--features <set>", "what to learn from (default: the fullest there is)").choices(FEATURE_SETS),
    )
    .option("--method <name>", `default, or as in the paper: ${METHOD_NAMES.join(", ")}`)
    .option("--seed <n>", "seed of every random choice", integerFrom(0), 1)
    .action(async (sources: string[], options: ThroughputFitOptions & { out: string }, command: Command) => {
      const { out } = options;
      refuseOverwriting(sources, out, "--out");
      const { fitThroughput } = await import("../../throughput/fit.ts");
      const { saveThroughputModel } = await import("../../throughput/model-file.ts");
      const model = await fitThroughput(sources, { ...options, onNote: printNote });
      saveThroughputModel(out, model);
      const { method, features } = model;
      const algorithms = model.algorithms.map(({ congestionControl, sessions }) => ({ congestionControl, sessions }));
      const counts = algorithms.map(({ congestionControl, sessions }) =>
        [sessions, congestionControl, "sessions"].filter(Boolean).join(" "),
      );
      printResult(
        command,
        { model: out, method, features, algorithms },
        () => `Fitted ${method} on ${counts.join(", ")}, with the feature set ${features}. Saved ${out}.`,
      );
    });
}

type PredictOptions = Omit<ThroughputQuery, "model"> & { model?: string; mss?: number; window?: number };

export function declarePredict(throughput: Command): void {
  throughput
    .command("predict")
    .description("what one TCP connection will deliver on a path, with a 90 % interval")
    .requiredOption("--rtt-ms <n>", "the path's round-trip time", numberFrom(0))
    .requiredOption("--loss-percent <n>", "packet loss in the direction of the data", numberFrom(0, 100))
    .option("--congestion-control <name>", "cubic (the default), bbr or reno, from Linux; newreno, from ns-2")
    .option("--capacity-mbps <n>", "the slowest link on the path", numberFrom(0))
    .option("--mss <bytes>", "the maximum segment size", numberFrom(1))
    .option("--window <bytes>", "the smaller of the two hosts' largest socket buffers", numberFrom(1))
    .option("--timeout-loss-percent <n>", "timeouts for each 100 packets (default: estimated)", numberFrom(0, 100))
    .option("--model <file>", "a model from `throughput fit` (default: the shipped ones)")
    .action(async ({ model: file, mss, window, ...query }: PredictOptions, command: Command) => {
      const [{ predictThroughput }, { loadThroughputModel }] = await Promise.all([
        import("../../throughput/predict.ts"),
        import("../../throughput/model-file.ts"),
      ]);
      const model = file === undefined ? undefined : loadThroughputModel(file);
      printResult(
        command,
        predictThroughput({ ...query, mssBytes: mss, windowBytes: window, model }),
        describeThroughput,
      );
    });
}
