import type { Command } from "commander";
import { globalOptions } from "../print.ts";

export function declare(program: Command): void {
  program
    .command("watch")
    .description("show the bookings and manual runs, and then their progress")
    .argument("[id]", "follow this booking until it ends; fails unless it is complete")
    .option("--endpoint <endpoint>", "listen to this ZeroMQ endpoint, such as tcp://host:5556 with CURVE keys")
    .action(async (id: string | undefined, { endpoint }: { endpoint?: string }, command: Command) => {
      const { watchBookings } = await import("../../schedule/events/watch-bookings.ts");
      const { eventPrinter } = await import("../schedule/print-events.ts");
      const { inventory } = globalOptions(command);
      const booking = await watchBookings({ inventory, id, endpoint, onEvent: eventPrinter(command) });
      if (booking?.state !== "complete") process.exitCode = 1;
    });
}
