import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { ENDS, HOST_KEY, hostName, sshSocket, USER_KEY } from "./layout.ts";
import type { LocalTestbed } from "./local-testbed.ts";

export interface ExposedLogins extends Disposable {
  /** An ssh config file that names every host, and the two files that it refers to. */
  readonly sshConfig: string;
  readonly knownHosts: string;
  readonly identityFile: string;
  readonly ports: Readonly<Record<string, number>>;
  /** Every socket accepted so far. */
  readonly connections: readonly Socket[];
}

/** Makes a testbed's hosts look like a real site's: each sshd is on a loopback port. Writes its files in `folder`. */
export async function exposeLogins(testbed: LocalTestbed, folder: string): Promise<ExposedLogins> {
  const [sshConfig, knownHosts, identityFile] = [
    join(folder, "ssh_config"),
    join(folder, "known_hosts"),
    join(folder, "key"),
  ];
  const hostKey = readFileSync(testbed.outsidePath(`${HOST_KEY}.pub`), "utf8").trim();
  writeFileSync(identityFile, readFileSync(testbed.outsidePath(USER_KEY)), { mode: 0o600 });

  const ports: Record<string, number> = {};
  const [servers, connections]: [Server[], Socket[]] = [[], []];
  for (const pair of testbed.pairs.keys()) {
    for (const end of ENDS) {
      const server = createServer({ noDelay: true }, (client) => {
        connections.push(client);
        const sshd = connect(testbed.outsidePath(sshSocket(pair, end)));
        client
          .on("error", () => {})
          .on("close", () => sshd.destroy())
          .pipe(sshd);
        sshd.on("error", () => client.destroy()).pipe(client);
      });
      servers.push(server);
      await once(server.listen(0, "127.0.0.1"), "listening");
      ports[hostName(pair, end)] = (server.address() as AddressInfo).port;
    }
  }
  const entries = Object.entries(ports);
  writeFileSync(knownHosts, entries.map(([, port]) => `[127.0.0.1]:${port} ${hostKey}\n`).join(""));
  const shared = `HostName 127.0.0.1\nUser ${userInfo().username}\nIdentityFile ${identityFile}\nUserKnownHostsFile ${knownHosts}`;
  writeFileSync(sshConfig, entries.map(([name, port]) => `Host ${name}\nPort ${port}\n${shared}\n`).join(""));
  const close = (): void => servers.forEach((server) => server.close());
  return { sshConfig, knownHosts, identityFile, ports, connections, [Symbol.dispose]: close };
}
