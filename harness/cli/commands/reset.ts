import type { Command } from "commander";
import { globalOptions, printResult } from "../print.ts";

export function declare(program: Command): void {
  program
    .command("reset")
    .description("undo what a killed run left on a link")
    .option("--link <name>", "the link to put back")
    .action(async ({ link }: { readonly link?: string }, command: Command) => {
      const { resetLink } = await import("../../doctor/reset.ts");
      const result = await resetLink({ inventory: globalOptions(command).inventory, link });
      printResult(command, result, ({ repairs }) => repairs.join("\n") || `Link ${result.link} has nothing to undo.`);
    });
}
