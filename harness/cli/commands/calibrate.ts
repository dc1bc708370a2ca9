import { type Command, Option } from "commander";
import type { Calibration } from "../../site-pair/calibrate.ts";
import { integerFrom, repeated } from "../arguments.ts";
import { budgetSeconds } from "../print-estimate.ts";
import { interruptSignal } from "../interrupt.ts";
import { printRun } from "../print-run.ts";
import { globalOptions, printResult } from "../print.ts";
import { showProgress } from "../show-progress.ts";

interface Options {
  readonly out: string;
  readonly from?: string;
  readonly link?: string[];
  readonly campaign?: string;
  readonly cells?: number;
  readonly budget?: number;
  readonly congestionControl?: string[];
  readonly run?: string;
  readonly lanes?: number;
}

const MEASURING = ["link", "campaign", "cells", "budget", "congestionControl", "run", "lanes"];

const describe = ({ model, run, reads, links }: Calibration): string =>
  `${model}: a model for ${reads}, trained on ${links} links of ${run}. Use it with \`mpiwan estimate --model\`.`;

export function declare(program: Command): void {
  program
    .command("calibrate")
    .description("train the site-pair model on your own testbed; the same command again resumes")
    .requiredOption("--out <model>", "the model's file, gzipped if its name ends in .gz")
    .option("--link <name>", "the link to measure on; several share the cells", repeated)
    .option("--campaign <file>", "a campaign of site-pair cells (default: the shipped `calibration`)")
    .option("--cells <count>", "how many cells to draw (default: the campaign's 360)", integerFrom(1))
    .option("--budget <time>", "each cell's probe (default: the campaign's 15s)", budgetSeconds)
    .option("--congestion-control <name>", "in place of cubic, bbr and reno; may be repeated", repeated)
    .option("--run <run>", "the training run's folder (default: runs/CAMPAIGN-LINK)")
    .option("--lanes <count>", "cells at once on the local testbed (default: 6 a core)", integerFrom(1))
    .addOption(new Option("--from <run>", "train on a run that is already measured").conflicts(MEASURING))
    .action(async ({ from, link, budget, congestionControl, ...options }: Options, command: Command) => {
      const { calibrate, calibrateFromRun } = await import("../../site-pair/calibrate.ts");
      if (from !== undefined) return printResult(command, calibrateFromRun(from, options.out), describe);
      const { calibration, ...run } = await calibrate({
        ...options,
        inventory: globalOptions(command).inventory,
        links: link,
        budgetSeconds: budget,
        congestionControls: congestionControl,
        signal: interruptSignal(),
        onEvent: showProgress(),
      });
      if (!calibration) return printRun(command, run);
      printResult(command, { ...calibration, progress: run.progress }, describe);
      if (run.progress.invalid > 0) process.exitCode = 1;
    });
}
