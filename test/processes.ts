import { readdirSync, readFileSync } from "node:fs";

function readProcess(id) {
  try {
    const [state, parent] = readFileSync(`/proc/${id}/stat`, "utf8").split(") ").at(-1).split(" ");
    const command = readFileSync(`/proc/${id}/cmdline`, "utf8").replaceAll("\0", " ");
    return state === "Z" ? [] : [{ id: Number(id), parent: Number(parent), command }];
  } catch {
    return [];
  }
}

/** The live processes that this one started, directly or not. */
export function descendantsOf(ancestor) {
  const all = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap(readProcess);
  const below = (id) => all.filter(({ parent }) => parent === id).flatMap((child) => [child, ...below(child.id)]);
  return below(ancestor);
}

export const stillRunning = (processes) =>
  processes.filter(({ id, command }) => readProcess(id).some((now) => now.command === command));
