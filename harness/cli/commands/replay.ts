import type { Command } from "commander";
import { numberFrom } from "../arguments.ts";
import { interruptSignal } from "../interrupt.ts";
import { printResult } from "../print.ts";
import { showProgress } from "../show-progress.ts";

interface Options {
  readonly out?: string;
  readonly campaign?: string;
  readonly speed?: number;
}

export function declare(program: Command): void {
  program
    .command("replay")
    .description("play a recorded run into a new one, without hardware")
    .argument("<run>", "a run's folder, or a shipped run such as paper")
    .option("--out <run>", "the new run's folder (default: runs/RUN-replay)")
    .option("--campaign <subset>", "replay only this campaign's cells")
    .option("--speed <factor>", "play this many times as fast as measured (default: at once)", numberFrom(0.001))
    .action(async (run: string, { out, campaign, speed }: Options, command: Command) => {
      const signal = interruptSignal();
      const { replayRun } = await import("../../campaign/replay.ts");
      const result = await replayRun(run, { out, campaign, speed, signal, onEvent: showProgress() });
      printResult(command, result, ({ folder, state, progress: { total, valid, invalid } }) => {
        const counts = `${valid} of ${total} cells valid${invalid > 0 ? `, ${invalid} invalid` : ""}`;
        return `${folder}: replay ${state}, ${counts}.`;
      });
      if (result.progress.valid < result.progress.total) process.exitCode = 1;
    });
}
