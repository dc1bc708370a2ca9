import { Agent, request, type IncomingMessage } from "node:http";
import { Agent as TlsAgent } from "node:https";
import { text } from "node:stream/consumers";
import { TLSSocket } from "node:tls";
import { EmulatorFault } from "../emulator.ts";

export interface Call {
  readonly method: "GET" | "PUT";
  readonly path: string;
  readonly body?: string;
}

export interface Reply {
  readonly status: number;
  readonly token: string | undefined;
  readonly body: string;
}

/** Nothing came back, which the next try may mend. */
export class NoAnswer extends Error {
  override readonly name = "NoAnswer";
}

/** Connections to one device. It follows no redirect and takes no proxy, so that a login goes nowhere else. */
export class HttpLine {
  private readonly agent: Agent;

  constructor(
    private readonly origin: string,
    ca: Buffer | undefined,
    private readonly timeoutSeconds: number,
  ) {
    // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED can't switch the check off.
    const tls = { keepAlive: true, ca, rejectUnauthorized: true };
    this.agent = origin.startsWith("https:") ? new TlsAgent(tls) : new Agent({ keepAlive: true });
  }

  async send({ method, path, body }: Call, authorization: string): Promise<Reply> {
    const signal = AbortSignal.timeout(Math.ceil(this.timeoutSeconds * 1000));
    const headers = { authorization, accept: "application/json", ...(body && { "content-type": "application/json" }) };
    const outgoing = request(new URL(path, this.origin), { method, headers, agent: this.agent, signal });
    try {
      const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
        outgoing.on("response", resolve).on("error", reject).end(body);
      });
      const token = incoming.headers["x-auth-token"]?.toString();
      return { status: incoming.statusCode!, token, body: await text(incoming) };
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      if (outgoing.socket instanceof TLSSocket && outgoing.socket.authorizationError) {
        // After a semicolon, Node 24 adds advice about its own flags.
        throw new EmulatorFault(
          `The certificate of ${this.origin} is not trusted: ${message.split(";")[0]}. Name it, or its issuer's, as caFile.`,
        );
      }
      if (code === "EPROTO") throw new EmulatorFault(`No TLS session with ${this.origin}: ${message.trim()}.`);
      throw new NoAnswer(signal.aborted ? `no answer in ${this.timeoutSeconds} s` : message || code);
    }
  }

  close(): void {
    this.agent.destroy();
  }
}
