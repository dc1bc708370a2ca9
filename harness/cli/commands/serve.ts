import type { Command } from "commander";
import { interruptSignal } from "../interrupt.ts";
import { globalOptions, printNote, printResult } from "../print.ts";

export function declare(program: Command): void {
  program
    .command("serve")
    .description("run the booked campaigns, until stopped")
    .option("--new-keys", "only print a new CURVE key pair, for events over TCP")
    .action(async ({ newKeys }: { newKeys?: boolean }, command: Command) => {
      if (newKeys) {
        const { newKeyPair } = await import("../../schedule/events/curve.ts");
        return printResult(command, await newKeyPair(), (keys) => `public ${keys.publicKey}\nsecret ${keys.secretKey}`);
      }
      // Those who booked a campaign must be able to read its run.
      process.umask(0o022);
      const signal = interruptSignal();
      const { serve } = await import("../../schedule/service/serve.ts");
      const { eventPrinter } = await import("../schedule/print-events.ts");
      const { inventory } = globalOptions(command);
      await serve({ inventory, signal, onEvent: eventPrinter(command), log: printNote });
    });
}
