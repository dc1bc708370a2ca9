import type { Command } from "commander";
import { integerFrom, repeated } from "../arguments.ts";
import { formatDuration, globalOptions, printResult } from "../print.ts";

interface Options {
  readonly link?: string[];
  readonly lanes?: number;
}

export function declare(program: Command): void {
  program
    .command("plan")
    .description("show a campaign's cells and expected duration; touches nothing")
    .argument("<campaign>", "a campaign file, or a shipped one such as paper")
    .option("--link <name>", "the link to measure on; several share the cells", repeated)
    .option("--lanes <count>", "cells at once on the local testbed", integerFrom(1))
    .action(async (source: string, { link, lanes }: Options, command: Command) => {
      const { forecastCampaign } = await import("../../schedule/forecast.ts");
      const { inventory } = globalOptions(command);
      const { campaign, cells, links, linkSeconds, expectedSeconds, learntFromCells } = forecastCampaign(source, {
        inventory,
        links: link,
        lanes,
      });
      const where = links.map(({ name, emulator, lanes: count }) => ({ name, driver: emulator.driver, lanes: count }));
      const repeats = cells.reduce((sum, { workload }) => sum + ("repeats" in workload ? workload.repeats : 0), 0);
      const result = {
        campaign,
        links: where,
        cellCount: cells.length,
        repeats,
        linkSeconds,
        expectedSeconds,
        learntFromCells,
        cells,
      };
      printResult(command, result, () => {
        const { name, ...settings } = campaign;
        const learnt =
          learntFromCells > 0 ? `, learnt from ${learntFromCells} earlier cell${learntFromCells === 1 ? "" : "s"}` : "";
        return [
          `${name}: ${cells.length} cells${repeats > 0 ? `, ${repeats} repeats` : ""}`,
          ...Object.entries(settings).map(
            ([key, value]) => `  ${key}: ${JSON.stringify(value).replaceAll('"', "").replaceAll(",", ", ")}`,
          ),
          ...where.map((each) => `Link ${each.name}: ${each.driver}, ${each.lanes} lane${each.lanes === 1 ? "" : "s"}`),
          `Expected duration: ${formatDuration(expectedSeconds)} (${formatDuration(linkSeconds)} of link time)${learnt}`,
        ].join("\n");
      });
    });
}
