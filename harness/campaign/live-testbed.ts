import { setMaxListeners } from "node:events";
import { openLocalLink } from "./local-link.ts";
import type { Plan } from "./plan.ts";
import { Releases } from "./releases.ts";
import { openRemoteLink } from "./remote-link.ts";
import type { Opening } from "./survey-link.ts";
import type { Testbed } from "./testbed.ts";

/** Opens each of the plan's links. If one fails, those already open are put back as they were. */
export async function openLiveTestbed({ links, inventory }: Plan, opening: Opening): Promise<Testbed> {
  // Every lane waits on this one signal.
  setMaxListeners(0, opening.signal);
  await using releases = new Releases();
  const opened = [];
  for (const link of links) {
    opening.notice(`Opening link ${link.name} and checking its delay and loss.`);
    opened.push(
      link.emulator.driver === "local"
        ? await openLocalLink(link, link.emulator.mtu, opening, releases)
        : await openRemoteLink(link, inventory, opening, releases),
    );
  }
  const owner = releases.move();
  return {
    links: opened.flatMap((each) => each.links),
    lanes: opened.flatMap((each) => each.lanes),
    [Symbol.asyncDispose]: () => owner[Symbol.asyncDispose](),
  };
}
