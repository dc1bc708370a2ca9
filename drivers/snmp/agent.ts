import { isIPv6 } from "node:net";
import snmp, { type Session, type Varbind } from "net-snmp";
import { readSecret } from "../host/secret.ts";
import type { SwitchConfig } from "./switch-config.ts";

/** A switch's SNMP agent, to read from. */
export interface Agent extends Disposable {
  /** Undefined for an object that the agent lacks. */
  getCounters(oids: readonly string[]): Promise<(bigint | undefined)[]>;
  /** A table column's texts, by row index. */
  getTexts(column: string): Promise<Map<string, string>>;
}

function openSession(config: SwitchConfig): Session {
  const { address, communityEnv, username, authPasswordEnv, privPasswordEnv } = config;
  const secret = (variable: string, what: string): string => readSecret(variable, `the SNMP ${what} of ${address}`);
  const transport = isIPv6(address) ? "udp6" : "udp4";
  const options = { transport, port: config.udpPort, timeout: config.timeoutSeconds * 1000, retries: 2 } as const;
  if (communityEnv) {
    return snmp.createSession(address, secret(communityEnv, "community"), { ...options, version: snmp.Version2c });
  }
  const user = {
    name: username!,
    level: snmp.SecurityLevel[privPasswordEnv ? "authPriv" : authPasswordEnv ? "authNoPriv" : "noAuthNoPriv"],
    ...(authPasswordEnv && {
      authProtocol: snmp.AuthProtocols[config.authProtocol],
      authKey: secret(authPasswordEnv, "authentication password"),
    }),
    ...(privPasswordEnv && {
      privProtocol: snmp.PrivProtocols[config.privProtocol],
      privKey: secret(privPasswordEnv, "privacy password"),
    }),
  };
  return snmp.createV3Session(address, user, options);
}

function explain({ address, udpPort, communityEnv }: SwitchConfig, error: Error): Error {
  const keys = communityEnv ? `the community in ${communityEnv}` : "the user name, the protocols and the passwords";
  if (error.name === "RequestTimedOutError") {
    return new Error(`${address}: no SNMP answer from UDP port ${udpPort}. Check its access list and ${keys}.`);
  }
  // The library quotes communities and digests in its messages.
  const reason = error.message.replace(/'.*'|\b[\da-f]{20,}\b/gs, "…");
  return new Error(`${address}: SNMP failed (${reason}). Check the address and ${keys}.`);
}

function counterValue(varbind: Varbind): bigint | undefined {
  if (snmp.isVarbindError(varbind)) return undefined;
  // A Counter64 arrives as its bytes.
  return BigInt(Buffer.isBuffer(varbind.value) ? `0x0${varbind.value.toString("hex")}` : Number(varbind.value));
}

export function openAgent(config: SwitchConfig): Agent {
  const session = openSession(config);
  // A datagram that can't be parsed answers no request, so that request is sent again.
  session.on("error", () => {});
  return {
    getCounters: (oids) =>
      new Promise((resolve, reject) => {
        session.get([...oids], (error, found) =>
          error ? reject(explain(config, error)) : resolve(found!.map(counterValue)),
        );
      }),
    getTexts: (column) =>
      new Promise((resolve, reject) => {
        const texts = new Map<string, string>();
        const keep = (found: Varbind[]): void => {
          for (const { oid, value } of found) {
            if (Buffer.isBuffer(value)) texts.set(oid.slice(column.length + 1), value.toString());
          }
        };
        session.subtree(column, keep, (error) => (error ? reject(explain(config, error)) : resolve(texts)));
      }),
    [Symbol.dispose]: () => void session.close(),
  };
}
