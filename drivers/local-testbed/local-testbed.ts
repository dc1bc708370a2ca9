import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { userInfo } from "node:os";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { DelayLineClient } from "../emulator/delay-line/client.ts";
import type { LineSettings } from "../emulator/delay-line/messages.ts";
import type { Emulator } from "../emulator/emulator.ts";
import type { Host } from "../host/host.ts";
import { ssh2Host } from "../host/ssh2-host.ts";
import { reserveCpu } from "./cpus.ts";
import { HOST_KEY, hostName, READY, sshSocket, USER_KEY, type End } from "./layout.ts";
import { namespaceFlags, testbedPath, whyNoLocalTestbed } from "./requirements.ts";

export interface LocalPair {
  readonly hosts: readonly [Host, Host];
  readonly emulator: Emulator<LineSettings>;
}

/** Disposing of it ends all of its processes, and with them its namespaces and files. So does killing the harness. */
export interface LocalTestbed extends AsyncDisposable {
  readonly pairs: readonly LocalPair[];
  /** Where this user's other processes find one of the testbed's own files or sockets. */
  readonly outsidePath: (path: string) => string;
}

class LocalTestbedUnavailable extends Error {
  override readonly name = "LocalTestbedUnavailable";
  constructor(reason: string) {
    super(`The local testbed can't start. ${reason}`);
  }
}

function localHost(pair: number, end: End, outsidePath: (path: string) => string): Host {
  return ssh2Host(hostName(pair, end), async () => {
    const hostKey = Buffer.from(readFileSync(outsidePath(`${HOST_KEY}.pub`), "utf8").split(" ")[1]!, "base64");
    const privateKey = readFileSync(outsidePath(USER_KEY));
    const sock = connect(outsidePath(sshSocket(pair, end)));
    await once(sock, "connect");
    return { sock, username: userInfo().username, privateKey, hostVerifier: (key: Buffer) => key.equals(hostKey) };
  });
}

/** Starts pairs of hosts in private namespaces, each pair joined by a management link and by the delay line. */
export async function startLocalTestbed(pairCount: number, mtu = 1500): Promise<LocalTestbed> {
  const obstacle = whyNoLocalTestbed();
  if (obstacle) throw new LocalTestbedUnavailable(obstacle);

  const keeper = fileURLToPath(import.meta.resolve("#package/dist/drivers/local-testbed/keeper.js"));
  const cpu = reserveCpu();
  // The shell stays as process 1 to reap orphans, which Node would not.
  const init = [
    "sh",
    "-c",
    '"$@"; exit',
    "sh",
    process.execPath,
    keeper,
    String(pairCount),
    String(mtu),
    ...cpu.prefix,
  ];
  const child = spawn("setpriv", ["--pdeathsig", "KILL", "unshare", ...namespaceFlags(), ...init], {
    env: { PATH: testbedPath(), LD_LIBRARY_PATH: process.env["LD_LIBRARY_PATH"] },
    // Ctrl-C must reach only the harness, which stops the cells in good order.
    detached: true,
  });
  let stderr = "";
  child.stderr.on("data", (text: Buffer) => (stderr = (stderr + text.toString()).slice(-2000)));
  child.stdin.on("error", () => {});
  const delayLine = new DelayLineClient((line) => child.stdin.write(line));
  const closed = once(child, "close").then(() => {
    cpu[Symbol.dispose]();
    delayLine.onEnd(`The local testbed has ended. ${stderr.trim()}`.trim());
  });

  const lines = createInterface({ input: child.stdout });
  const first = await Promise.race([once(lines, "line"), closed]);
  if (first?.[0] !== READY) throw new LocalTestbedUnavailable(stderr.trim());
  lines.on("line", (line) => delayLine.onLine(line));

  const outsidePath = (path: string): string => `/proc/${child.pid}/root${path}`;
  return {
    outsidePath,
    pairs: Array.from({ length: pairCount }, (_, pair) => ({
      hosts: [localHost(pair, 0, outsidePath), localHost(pair, 1, outsidePath)],
      emulator: delayLine.emulator(pair),
    })),
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      const timer = setTimeout(() => child.kill("SIGKILL"), 2000);
      await closed;
      clearTimeout(timer);
    },
  };
}
