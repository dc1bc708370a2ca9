import type { Command } from "commander";
import { EVENTS_VERSION, type LiveEvent } from "../../schedule/events/messages.ts";
import { globalOptions, plainText } from "../print.ts";
import { eventFormatter } from "./format-event.ts";

/** Prints events as they come: as text, or under `--json` as one object a line. */
export function eventPrinter(command: Command): (event: LiveEvent) => void {
  if (globalOptions(command).json) return (event) => console.log(JSON.stringify({ version: EVENTS_VERSION, ...event }));
  const format = eventFormatter();
  return (event) => format(event).forEach((line) => console.log(plainText(line)));
}
