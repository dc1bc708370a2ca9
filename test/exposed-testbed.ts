import { onTestFinished } from "vitest";
import { exposeLogins } from "../drivers/local-testbed/expose-logins.ts";
import { CONTROL_INTERFACE, DATA_INTERFACE } from "../drivers/local-testbed/layout.ts";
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
  const logins = await exposeLogins(testbed, folder);
  onTestFinished(() => logins[Symbol.dispose]());
  const { sshConfig, knownHosts, identityFile, ports, connections } = logins;
  const network = { dataInterface: DATA_INTERFACE, controlInterface: CONTROL_INTERFACE };
  const entry = (ssh) => [ssh, { ssh, sshConfig, setup: SLEEP, ...network }];
  const hosts = Object.fromEntries(Object.keys(ports).map(entry));
  return { testbed, folder, hosts, ports, sshConfig, knownHosts, identityFile, connections };
}
