import ssh2, { type Client, type ConnectConfig } from "ssh2";
import type { Channel, Host } from "./host.ts";
import { shellHost, type Connector } from "./shell-host.ts";

/** It must check the host's key: ssh2 checks none by itself. */
export type Login = ConnectConfig & Required<Pick<ConnectConfig, "hostVerifier">>;
/** Called for each new connection. */
export type Dial = () => Promise<Login>;

function openChannel(client: Client, commandLine: string): Promise<Channel> {
  return new Promise((resolve, reject) => {
    client.exec(commandLine, (error, stream) => {
      if (error) reject(error);
      else resolve({ stdin: stream, stdout: stream, stderr: stream.stderr, abandon: () => stream.close() });
    });
  });
}

/** Channels on one SSH connection, which is made on first use, and again after it is lost or has no channel left. */
export function ssh2Connector(dial: Dial): Connector {
  const clients = new Set<Client>();
  let current: Promise<Client> | undefined;
  let closed = false;

  async function connect(): Promise<Client> {
    const login = await dial();
    if (closed) throw new Error("the connection is closed.");
    const client = new ssh2.Client();
    clients.add(client);
    await new Promise<void>((resolve, reject) => {
      client.on("ready", resolve).on("error", (error) => {
        reject(new Error(`SSH failed: ${error.message}.`, { cause: error }));
        clients.delete(client);
        client.destroy();
      });
      client.on("close", () => {
        clients.delete(client);
        reject(new Error("SSH failed: the connection closed."));
      });
      client.connect({ keepaliveInterval: 15_000, keepaliveCountMax: 4, ...login }).setNoDelay(true);
    });
    return client;
  }

  async function open(commandLine: string): Promise<Channel> {
    const isNew = current === undefined;
    const connection = (current ??= connect());
    let client: Client | undefined;
    try {
      client = await connection;
      if (!clients.has(client)) throw new Error("SSH failed: the connection closed.");
      return await openChannel(client, commandLine);
    } catch (error) {
      if (current === connection) current = undefined;
      if (isNew || !client) throw error;
      return open(commandLine);
    }
  }

  return {
    open,
    close() {
      closed = true;
      // Without waiting for the other end, which may be out of reach.
      for (const client of clients) client.destroy();
    },
  };
}

export const ssh2Host = (name: string, dial: Dial, setup?: string): Host =>
  shellHost(name, ssh2Connector(dial), { setup });
