#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError } from "../records/input-error.ts";
import { MPIWAN_VERSION } from "../records/shipped.ts";
import { COMMANDS } from "./command-list.ts";
import { plainText } from "./print.ts";

const program = new Command("mpiwan")
  .description("Measure MPI over an emulated wide-area network, and estimate RTT, loss and TCP throughput.")
  .version(MPIWAN_VERSION)
  .option("--inventory <file>", "hosts and links (default: ./inventory.yaml, else the built-in link `local`)")
  .option("--json", "print the result as JSON")
  .configureHelp({ showGlobalOptions: true, sortSubcommands: true })
  .exitOverride();

for (const declare of COMMANDS) declare(program);

// `mpiwan export RUN | head` is not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") console.error(`mpiwan: can't write the result: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(process.env["MPIWAN_DEBUG"] ? error : `mpiwan: ${plainText((error as Error).message)}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
