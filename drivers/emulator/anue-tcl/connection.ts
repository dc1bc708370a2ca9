import { readFileSync } from "node:fs";
import type { Host } from "../../host/host.ts";
import { CommandFailed } from "../../host/run-command.ts";
import type { Transcript } from "../device.ts";
import { EmulatorFault } from "../emulator.ts";
import { LineSession, Refusal } from "../line-session.ts";
import type { AnueTclConfig } from "./config.ts";

const NOT_FOUND = 127;
/** The script goes in a file, since standard input carries the requests. */
const RUN_SCRIPT =
  'trap : TERM; file=$(mktemp) || exit; printf %s "$1" >"$file"; "$0" "$file"; set -- $?; rm -f "$file"; exit $1';

/** Any text as one Tcl word on one line. */
export const tclWord = (text: string): string =>
  `"${text.replaceAll(/[\\"$[\]]/g, "\\$&").replaceAll(/\r?\n|\r/g, "\\n")}"`;

/** Starts the vendor's Tcl shell and connects it to the emulator. An `EmulatorFault` is the host's, not the device's. */
export async function connect(host: Host, config: AnueTclConfig, transcript: Transcript): Promise<LineSession> {
  const { shell, address, timeoutSeconds } = config;
  const script = readFileSync(new URL(import.meta.resolve("#package/drivers/emulator/anue-tcl/session.tcl")), "utf8");
  const options = { name: shell, timeoutSeconds, transcript };
  const session = await LineSession.start(host, ["sh", "-c", RUN_SCRIPT, shell, script], options);
  try {
    await session.ask("package require anue::xgem; namespace import anue::xgem::*").catch((error: Error) => {
      if (!(error instanceof Refusal) && !(error instanceof CommandFailed && error.exit.code === NOT_FOUND))
        throw error;
      throw new EmulatorFault(
        `${host.name}: can't load anue::xgem in ${shell}: ${error.message}. Install the vendor's Tcl package there, ` +
          "and set `shell`, or the host's `setup`, so that a non-interactive login finds it.",
      );
    });
    const open = `set_default_conn -conn [open_conn -ip ${tclWord(address)} -access rw]`;
    await session.ask(`${open}; set_bound_chk -severity ERROR`).catch((error: Error) => {
      const Failure = /denied|refused (the )?(login|access)|in use|locked|permission/i.test(error.message)
        ? EmulatorFault
        : Error;
      throw new Failure(`${host.name} can't connect to the emulator at ${address}: ${error.message}`);
    });
    return session;
  } catch (error) {
    await session[Symbol.asyncDispose]();
    throw error;
  }
}
