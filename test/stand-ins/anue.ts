import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { quote } from "../../drivers/host/quote.ts";
import { scratchFolder } from "../run-cli.ts";
import { box } from "./box.ts";

/**
 * An XGEM with lines 1 and 2, behind a real tclsh and a stand-in for the vendor's package. Its `show_profile` is made
 * up, for the inventory's `show`. `misbehave(command)` may answer in its place: with an error's text, or "silence".
 */
export async function standInAnue(line) {
  const anue = Object.assign(box(line), {
    lines: { 1: { delayMs: 0 }, 2: { delayMs: 0 } },
    commands: [],
    misbehave: (_command) => undefined,
  });

  function session() {
    const staged = { 1: {}, 2: {} };
    let [handle, chosen] = [];
    const commands = {
      open_conn: ({ access }) => (access === "rw" ? "conn7" : "read-only"),
      set_default_conn: ({ conn }) => void (handle = conn),
      close_conn: () => void (handle = undefined),
      set_default_line: (options) => void (chosen = options.line),
      set_default_profile() {},
      set_bound_chk() {},
      set_profile_delay: ({ delay, unit }) => void (staged[chosen].delayMs = delay / { us: 1000, ms: 1 }[unit]),
      set_profile_drop({ enable, distribution, prob, select_cnt, interval }) {
        const percent = prob ? Number(prob) : (100 * select_cnt) / interval;
        staged[chosen].drop = enable === "true" ? { distribution, percent } : undefined;
      },
      async apply_profiles(options) {
        if (handle !== "conn7") throw new Error("no connection");
        Object.assign(anue.lines[options.line], staged[options.line]);
        await anue.impair([anue.lines[1], anue.lines[2]]);
      },
      get_profile_stats: async () => `DROPPED_FRAMES_CUMULATIVE ${(await anue.counters()).droppedPackets} RATE 0`,
      show_profile: () => [anue.lines[chosen].delayMs, ...Object.values(anue.lines[chosen].drop ?? {})].join(" "),
    };
    return async (command) => {
      anue.commands.push(command);
      const fault = anue.misbehave(command);
      if (fault) return fault === "silence" ? "" : `error ${fault}\n`;
      const options = Object.fromEntries([...command.matchAll(/ -(\w+) (\S+)/g)].map((match) => match.slice(1)));
      return `ok ${(await commands[command.split(" ")[0]](options)) ?? ""}\n`;
    };
  }

  const server = createServer((socket) => {
    const answer = session();
    socket.on("error", () => {});
    createInterface({ input: socket })
      .on("error", () => {})
      .on("line", (command) => {
        answer(command).then(
          (reply) => socket.write(reply),
          (error) => socket.write(`error ${error.message}\n`),
        );
      });
  });
  const folder = scratchFolder();
  const [path, shell] = [join(folder, "xgem.sock"), join(folder, "jtclsh")];
  await once(server.listen(path), "listening");
  onTestFinished(() => void server.close());
  const library = fileURLToPath(new URL("anue", import.meta.url));
  const environment = [`TCLLIBPATH={${library}}`, `XGEM_NODE=${process.execPath}`, `XGEM_SOCKET=${path}`];
  writeFileSync(shell, `#!/bin/sh\nexec ${quote("env", ...environment, "tclsh")} "$@"\n`, { mode: 0o755 });
  return Object.assign(anue, { config: { driver: "anue-tcl", address: "127.0.0.1", shell, settleSeconds: 0 } });
}
