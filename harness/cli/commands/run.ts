import type { Command } from "commander";
import { integerFrom, repeated } from "../arguments.ts";
import { interruptSignal } from "../interrupt.ts";
import { printRun } from "../print-run.ts";
import { globalOptions } from "../print.ts";
import { showProgress } from "../show-progress.ts";

interface Options {
  readonly link?: string[];
  readonly out?: string;
  readonly lanes?: number;
  readonly events?: string;
}

export function declare(program: Command): void {
  program
    .command("run")
    .description("measure a campaign; the same command again resumes it")
    .argument("<campaign>", "a campaign file, or a shipped one such as paper")
    .option("--link <name>", "the link to measure on; several share the cells", repeated)
    .option("--out <run>", "the run's folder (default: runs/CAMPAIGN-LINK)")
    .option("--lanes <count>", "cells at once on the local testbed (default: 24 a core)", integerFrom(1))
    .option("--events <endpoint>", "also publish its events here, such as ipc:///tmp/run.sock")
    .action(async (campaign: string, { link, out, lanes, events }: Options, command: Command) => {
      const signal = interruptSignal();
      const { measureCampaign } = await import("../../schedule/measure-campaign.ts");
      const { inventory } = globalOptions(command);
      printRun(
        command,
        await measureCampaign(campaign, {
          inventory,
          links: link,
          out,
          lanes,
          events,
          signal,
          onEvent: showProgress(),
        }),
      );
    });
}
