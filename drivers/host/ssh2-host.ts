import ssh2, { type Client, type ConnectConfig } from "ssh2";
import { spawnGuarded } from "./guarded-process.ts";
import type { Channel, Host } from "./host.ts";

/** Called for each new connection. It must check the host's key: ssh2 checks none by itself. */
export type Dial = () => Promise<ConnectConfig & Required<Pick<ConnectConfig, "hostVerifier">>>;

function openChannel(client: Client, commandLine: string): Promise<Channel> {
  return new Promise((resolve, reject) => {
    client.exec(commandLine, (error, stream) => {
      if (error) reject(error);
      else resolve({ stdin: stream, stdout: stream, stderr: stream.stderr, abandon: () => stream.close() });
    });
  });
}

/** A host on one SSH connection, which is made on first use and again after it is lost. */
export function ssh2Host(name: string, dial: Dial, setup?: string): Host {
  let connection: Promise<Client> | undefined;

  async function connect(): Promise<Client> {
    const config = await dial();
    const client = new ssh2.Client();
    await new Promise<void>((resolve, reject) => {
      client.on("ready", resolve).on("error", reject);
      client.on("close", () => {
        connection = undefined;
        reject(new Error("the connection closed"));
      });
      client.connect({ keepaliveInterval: 15_000, keepaliveCountMax: 4, ...config });
    });
    return client.setNoDelay(true);
  }

  async function open(commandLine: string): Promise<Channel> {
    connection ??= connect().catch((error: unknown) => {
      connection = undefined;
      throw error;
    });
    try {
      return await openChannel(await connection, commandLine);
    } catch (error) {
      throw new Error(`${name}: SSH failed: ${(error as Error).message}.`, { cause: error });
    }
  }

  return {
    name,
    spawn: (command) => spawnGuarded(open, command, setup),
    async [Symbol.asyncDispose]() {
      const client = await connection?.catch(() => undefined);
      client?.end();
    },
  };
}
