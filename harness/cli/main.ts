#!/usr/bin/env node
import { readdirSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { InputError } from "../records/input-error.ts";
import { MPIWAN_VERSION } from "../records/shipped.ts";
import { plainText } from "./print.ts";

const program = new Command("mpiwan")
  .description("Measure MPI over an emulated wide-area network, and estimate RTT, loss and TCP throughput.")
  .version(MPIWAN_VERSION)
  .option("--inventory <file>", "hosts and links (default: ./inventory.yaml, else the built-in link `local`)")
  .option("--json", "print the result as JSON")
  .configureHelp({ showGlobalOptions: true, sortSubcommands: true })
  .exitOverride();

// Each file in commands/ declares one command, and imports the library only inside its action.
const folder = new URL("commands/", import.meta.url);
const commands = await Promise.all(
  readdirSync(folder)
    .filter((file) => file.endsWith(".js"))
    .map((file) => import(new URL(file, folder).href) as Promise<{ declare(program: Command): void }>),
);
for (const command of commands) command.declare(program);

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
