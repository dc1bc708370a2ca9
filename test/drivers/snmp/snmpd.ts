import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";

export const SECRETS = {
  SWITCH_COMMUNITY: "c0mmunity-x7",
  SWITCH_AUTH: "auth-phrase-x7",
  SWITCH_PRIV: "priv-phrase-x7",
};

/**
 * Starts a real snmpd on a testbed's host, whose interfaces play a switch's ports, and returns that switch's address.
 * The host has no way out of its namespace, so a loopback UDP port is relayed to the agent's Unix socket.
 */
export async function startSnmpd(host, folder, moreSettings = []) {
  const [config, socket] = [join(folder, "snmpd.conf"), join(folder, "snmpd.sock")];
  const settings = [
    `com2secunix reader default ${SECRETS.SWITCH_COMMUNITY}`,
    "group readers v2c reader",
    "view all included .1",
    'access readers "" any noauth exact all none none',
    `createUser monitor SHA-256 ${SECRETS.SWITCH_AUTH} AES ${SECRETS.SWITCH_PRIV}`,
    "rouser monitor priv",
  ];
  writeFileSync(config, [...settings, ...moreSettings, ""].join("\n"));
  const environment = ["env", "MIBS=", `SNMP_PERSISTENT_DIR=${folder}/snmp`];
  await host.spawn([
    ...environment,
    "snmpd",
    "-f",
    "-Lf",
    "/dev/null",
    "-C",
    "-c",
    config,
    "-I",
    "-smux",
    `unix:${socket}`,
  ]);
  await expect.poll(() => existsSync(socket), { timeout: 30_000 }).toBe(true);

  const relay = createSocket("udp4").on("message", (request, { port, address }) => {
    const agent = connect(socket).on("error", () => {});
    agent.once("data", (answer) => (relay.send(answer, port, address), agent.destroy())).write(request);
  });
  await once(relay.bind(0, "127.0.0.1"), "listening");
  for (const [name, secret] of Object.entries(SECRETS)) vi.stubEnv(name, secret);
  onTestFinished(() => (relay.close(), void vi.unstubAllEnvs()));
  return { address: "127.0.0.1", udpPort: relay.address().port };
}

export const V2C = { communityEnv: "SWITCH_COMMUNITY" };
export const V3 = {
  username: "monitor",
  authProtocol: "sha256",
  authPasswordEnv: "SWITCH_AUTH",
  privPasswordEnv: "SWITCH_PRIV",
};
