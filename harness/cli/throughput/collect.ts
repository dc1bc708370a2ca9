import type { Command } from "commander";
import type { SimulateOptions } from "../../throughput/simulate.ts";
import { integerFrom, repeated } from "../arguments.ts";
import { interruptSignal } from "../interrupt.ts";
import { printRun } from "../print-run.ts";
import { globalOptions, printNote, printResult } from "../print.ts";
import { showProgress } from "../show-progress.ts";

const PROGRESS_INTERVAL_MS = 5000;

export function declareSimulate(throughput: Command): void {
  throughput
    .command("simulate")
    .description("make a table of long NewReno sessions in ns-2; the same command again resumes")
    .requiredOption("--sessions <count>", "rows of the table", integerFrom(1))
    .option("--seed <n>", "tables of different seeds share no topology", integerFrom(0), 1)
    .requiredOption("--out <table>", "a CSV file; packed with gzip if it ends in .gz")
    .option("--jobs <count>", "simulators at once (default: one a core)", integerFrom(1, 1024))
    .action(async (options: SimulateOptions, command: Command) => {
      const signal = interruptSignal();
      const { simulateSessions } = await import("../../throughput/simulate.ts");
      let shownAt = performance.now();
      const onProgress = (sessions: number): void => {
        if (performance.now() - shownAt < PROGRESS_INTERVAL_MS) return;
        shownAt = performance.now();
        printNote(`${sessions}/${options.sessions} sessions`);
      };
      printResult(
        command,
        await simulateSessions({ ...options, signal, onProgress }),
        ({ out, sessions, topologies, resumed }) =>
          `${out}: ${sessions} sessions from ${topologies} topologies${resumed > 0 ? `, ${resumed} of them resumed` : ""}.`,
      );
    });
}

export function declareMeasure(throughput: Command): void {
  throughput
    .command("measure")
    .description("run a bulk TCP transfer in each cell of a campaign; the same command again resumes")
    .argument("<campaign>", "a campaign file, or a shipped one such as throughput")
    .option("--link <name>", "the link to measure on; several share the cells", repeated)
    .option("--out <run>", "the run's folder (default: runs/CAMPAIGN-LINK)")
    .option("--lanes <count>", "cells at once on the local testbed (default: 6 a core)", integerFrom(1))
    .action(async (campaign: string, options: { link?: string[]; out?: string; lanes?: number }, command: Command) => {
      const signal = interruptSignal();
      const { measureThroughput } = await import("../../throughput/measure.ts");
      const { link: links, out, lanes } = options;
      const { inventory } = globalOptions(command);
      const result = await measureThroughput(campaign, {
        inventory,
        links,
        out,
        lanes,
        signal,
        onEvent: showProgress(),
      });
      printRun(command, result);
      if (result.table) printNote(`The throughput table is ${result.table}.`);
    });
}
