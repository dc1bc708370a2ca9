import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import {
  CONTROL_INTERFACE,
  DATA_INTERFACE,
  ENDS,
  HOST_KEY,
  hostName,
  sshSocket,
  USER_KEY,
} from "../drivers/local-testbed/layout.ts";
import { startLocalTestbed } from "../drivers/local-testbed/local-testbed.ts";
import { scratchFolder } from "./run-cli.ts";

/** These hosts share two cores, so their ranks must not spin as a real site's do. */
const SLEEP = "export MPIWAN_SLEEP=1";

/**
 * A local testbed whose hosts look like a real site's: each sshd is on a loopback port, named in an ssh config file.
 * `hosts` holds their inventory entries, and `connections` every socket accepted so far. It all ends with the test.
 */
export async function exposedTestbed(pairCount = 1) {
  const testbed = await startLocalTestbed(pairCount);
  onTestFinished(() => testbed[Symbol.asyncDispose]());
  const folder = scratchFolder();
  const [sshConfig, knownHosts, identityFile] = ["ssh_config", "known_hosts", "key"].map((name) => join(folder, name));
  const hostKey = readFileSync(testbed.outsidePath(`${HOST_KEY}.pub`), "utf8").trim();
  writeFileSync(identityFile, readFileSync(testbed.outsidePath(USER_KEY)), { mode: 0o600 });

  const [hosts, ports, connections] = [{}, {}, []];
  for (let pair = 0; pair < pairCount; pair++) {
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
      await once(server.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void server.close());
      const name = hostName(pair, end);
      ports[name] = server.address().port;
      hosts[name] = {
        ssh: name,
        sshConfig,
        setup: SLEEP,
        dataInterface: DATA_INTERFACE,
        controlInterface: CONTROL_INTERFACE,
      };
    }
  }
  const entries = Object.entries(ports);
  writeFileSync(knownHosts, entries.map(([, port]) => `[127.0.0.1]:${port} ${hostKey}\n`).join(""));
  const shared = `HostName 127.0.0.1\nUser ${userInfo().username}\nIdentityFile ${identityFile}\nUserKnownHostsFile ${knownHosts}`;
  writeFileSync(sshConfig, entries.map(([name, port]) => `Host ${name}\nPort ${port}\n${shared}\n`).join(""));
  return { testbed, folder, hosts, ports, sshConfig, knownHosts, identityFile, connections };
}
