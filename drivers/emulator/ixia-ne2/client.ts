import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readSecret } from "../../host/secret.ts";
import type { DeviceContext, Transcript } from "../device.ts";
import { EmulatorFault } from "../emulator.ts";
import { redact } from "../redact.ts";
import type { IxiaNe2Config } from "./config.ts";
import { HttpLine, NoAnswer, type Call, type Reply } from "./http.ts";

/** Every request may be sent twice: a PUT holds whole values. */
const RETRY_PAUSES_MS = [200, 1000];
export const PRIVATE_KEY = /pass|token|secret|licen|community|key$/i;
const PRIVATE_VALUE = /("([^"]*)"\s*:\s*)"(?:[^"\\]|\\.)*"/g;

const isRefusal = ({ status }: Reply): boolean => status === 401 || status === 403;

/** The emulator's REST interface: logs in when it has to, tries again, and lets no secret out. */
export class Ne2Client {
  readonly origin: string;
  private readonly line: HttpLine;
  private readonly basic: string;
  private readonly secrets: Set<string>;
  private readonly transcript: Transcript;
  private login: Promise<string> | undefined;

  constructor(
    private readonly config: IxiaNe2Config,
    { folder, transcript }: Pick<DeviceContext, "folder" | "transcript">,
  ) {
    const { url, username, passwordEnv, caFile, timeoutSeconds } = config;
    this.origin = new URL(url).origin;
    const password = readSecret(passwordEnv, `the password of ${username} on ${this.origin}`);
    const credentials = Buffer.from(`${username}:${password}`).toString("base64");
    this.basic = `Basic ${credentials}`;
    this.secrets = new Set([password, credentials]);
    this.transcript = transcript;
    this.line = new HttpLine(this.origin, caFile ? readFileSync(resolve(folder, caFile)) : undefined, timeoutSeconds);
  }

  /** `enabled` comes as a boolean or as a string; this gives a boolean. */
  async get(path: string): Promise<unknown> {
    const body = await this.call({ method: "GET", path });
    try {
      return JSON.parse(body, (key, value: unknown) => (key === "enabled" ? /^true$/i.test(String(value)) : value));
    } catch {
      throw new Error(`${this.origin} did not answer GET ${path} with JSON: ${this.safe(body).slice(0, 200)}`);
    }
  }

  async put(path: string, body: unknown): Promise<void> {
    await this.call({ method: "PUT", path, body: JSON.stringify(body) });
  }

  /** The device's words without our login, or any value whose key says that it is private. */
  safe(text: string): string {
    return redact(text, this.secrets).replace(PRIVATE_VALUE, (pair, start: string, key: string) =>
      PRIVATE_KEY.test(key) ? `${start}"[secret]"` : pair,
    );
  }

  close(): void {
    this.line.close();
  }

  private async call(call: Call): Promise<string> {
    const login = this.loggedIn();
    let reply = await this.persist(call, await login);
    if (isRefusal(reply)) {
      // The token has lapsed. Requests that find so together share one new login.
      if (this.login === login) this.login = undefined;
      reply = await this.persist(call, await this.loggedIn());
    }
    if (reply.status >= 300) throw this.failure(call, reply);
    return reply.body;
  }

  private loggedIn(): Promise<string> {
    return (this.login ??= this.logIn().catch((error: unknown) => {
      // A refused login is never sent again, which could lock the account.
      if (!(error instanceof EmulatorFault)) this.login = undefined;
      throw error;
    }));
  }

  private async logIn(): Promise<string> {
    const reply = await this.persist({ method: "GET", path: "/api" }, this.basic);
    if (isRefusal(reply)) {
      const { username, passwordEnv } = this.config;
      throw new EmulatorFault(`${this.origin} refused the login of ${username}. Check the password in ${passwordEnv}.`);
    }
    return reply.token ? `Token ${reply.token}` : this.basic;
  }

  /** Tries again after a time-out or a server's error. */
  private async persist(call: Call, authorization: string): Promise<Reply> {
    for (let tries = 0; ; tries++) {
      const pauseMs = RETRY_PAUSES_MS[tries];
      try {
        const reply = await this.send(call, authorization);
        if (reply.status < 500) return reply;
        throw this.failure(call, reply);
      } catch (error) {
        if (pauseMs === undefined || error instanceof EmulatorFault) throw error;
      }
      await sleep(pauseMs);
    }
  }

  private async send(call: Call, authorization: string): Promise<Reply> {
    const began = performance.now();
    const request = `${call.method} ${call.path} ${call.body ?? ""}`.trim();
    const note = (answer: string): void =>
      this.transcript({ request, answer: this.safe(answer), milliseconds: Math.round(performance.now() - began) });
    try {
      const reply = await this.line.send(call, authorization);
      if (reply.token) this.secrets.add(reply.token);
      note(`${reply.status} ${reply.body}`.trim());
      return reply;
    } catch (error) {
      note((error as Error).message);
      if (!(error instanceof NoAnswer)) throw error;
      throw new NoAnswer(`${this.origin} did not answer ${call.method} ${call.path}: ${error.message}.`);
    }
  }

  private failure({ method, path }: Call, { status, body }: Reply): Error {
    const message = `${this.origin} answered ${method} ${path} with ${status}: ${this.safe(body).slice(0, 200).trim()}`;
    return status >= 500 ? new Error(message) : new EmulatorFault(message);
  }
}
