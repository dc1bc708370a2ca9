import { spawn } from "node:child_process";
import type { Channel } from "./host.ts";

export function childChannel(program: string, words: readonly string[]): Promise<Channel> {
  // In a session of its own: Ctrl-C must reach only the harness, which may still need the host to undo its changes.
  const child = spawn(program, words, { detached: true });
  const { stdin, stdout, stderr } = child;
  function abandon(): void {
    child.kill();
    // An SSH master holds these open for as long as it lives.
    for (const stream of [stdout, stderr]) stream.destroy();
  }
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("spawn", () => resolve({ stdin, stdout, stderr, abandon }));
  });
}
