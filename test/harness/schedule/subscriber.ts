import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { endWithTest } from "./site.ts";

const PAGE = readFileSync(new URL("../../../docs/events.md", import.meta.url), "utf8");

/** Runs the Python program in docs/events.md with Debian's python3-zmq, and collects the messages that it prints. */
export function documentedSubscriber(endpoint, env = {}) {
  const [, program] = /```python\n(.*?)```/s.exec(PAGE);
  const python = execa("/usr/bin/python3", ["-u", "-c", program, endpoint], { env, reject: false, stderr: "inherit" });
  void endWithTest(python);
  const messages = [];
  createInterface({ input: python.stdout }).on("line", (line) => messages.push(JSON.parse(line)));
  return messages;
}

/** The fields that the page's table gives for a type of message; those that may be absent end in a question mark. */
export function documentedFields(type) {
  const [, fields] = new RegExp(`^\\| \`${type}\` +\\|([^|]*)\\|`, "m").exec(PAGE);
  return ["version", "sequence", "time", "type", ...[...fields.matchAll(/`(\w+\??)`/g)].map(([, name]) => name)];
}
