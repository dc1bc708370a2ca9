import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

function allowedCpus(): number[] {
  const list = /Cpus_allowed_list:\s*(\S+)/.exec(readFileSync("/proc/self/status", "utf8"))![1]!;
  return list.split(",").flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number) as [number, number?];
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

const confineTo = (cpus: readonly number[]): void =>
  void execFileSync("taskset", ["--all-tasks", "--pid", "--cpu-list", cpus.join(","), String(process.pid)]);

export interface Reservation extends Disposable {
  /** What to put before the delay line's command. */
  readonly prefix: readonly string[];
}

/**
 * Root's delay line has real-time priority. Anyone else's would wait whole scheduler ticks behind the harness and the
 * jobs that are starting, so this process, and all that it starts, keeps off one CPU until the reservation ends.
 */
export function reserveCpu(): Reservation {
  const cpus = allowedCpus();
  if (process.getuid?.() === 0 || cpus.length < 2) return { prefix: [], [Symbol.dispose]: () => {} };
  confineTo(cpus.slice(0, -1));
  return { prefix: ["taskset", "--cpu-list", String(cpus.at(-1))], [Symbol.dispose]: () => confineTo(cpus) };
}
