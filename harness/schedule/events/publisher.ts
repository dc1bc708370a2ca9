import { chmodSync, chownSync, lstatSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { XPublisher } from "zeromq";
import type { BookingView } from "../booking-view.ts";
import { admitOnly } from "./curve.ts";
import { EVENTS_VERSION, type LiveEvent } from "./messages.ts";

/** A subscriber that falls this far behind loses messages; the sender never waits for it. */
const OPTIONS = { sendHighWaterMark: 1000, sendTimeout: 0, linger: 200, maxMessageSize: 4096 } as const;
const STATE_SPACING_MS = 50;
const SUBSCRIBE = 1;

/** Sends events to whoever listens. Until it is bound, and after any fault, it drops them. */
export class Publisher implements AsyncDisposable {
  private readonly sockets: XPublisher[] = [];
  private readonly releases: (() => void)[] = [];
  private sending: Promise<unknown> = Promise.resolve();
  private greeting = false;
  private sequence = 0;

  /** `readState` gives what a new subscriber is told first. */
  constructor(private readonly readState: () => BookingView[]) {}

  /** Listens on a socket file for its owner and for the group of the folder `groupOf`. */
  async bindLocal(path: string, groupOf = dirname(path)): Promise<void> {
    // ZeroMQ removes whatever is at the path.
    if (lstatSync(path, { throwIfNoEntry: false })?.isSocket() === false) throw new Error(`${path} is not a socket`);
    const { XPublisher } = await import("zeromq");
    await this.listen(new XPublisher(OPTIONS), [`ipc://${path}`]);
    this.releases.push(() => rmSync(path, { force: true }));
    try {
      chownSync(path, -1, statSync(groupOf).gid);
      chmodSync(path, 0o660);
    } catch {
      // This user is not in that group.
      chmodSync(path, 0o600);
    }
  }

  async bindTcp(endpoints: readonly string[], secretKey: string, clientKeys: readonly string[]): Promise<void> {
    const { Context, Reply, XPublisher } = await import("zeromq");
    // A context has one ZAP handler, so these sockets get a context of their own.
    const context = new Context();
    const handler = new Reply({ context, linger: 0 });
    this.releases.push(() => handler.close());
    await handler.bind("inproc://zeromq.zap.01");
    admitOnly(clientKeys, handler).catch(() => {});
    const keys = { curveServer: true, curveSecretKey: secretKey, zapDomain: "mpiwan", zapEnforceDomain: true };
    await this.listen(new XPublisher({ ...OPTIONS, context, ...keys }), endpoints);
  }

  private async listen(socket: XPublisher, endpoints: readonly string[]): Promise<void> {
    this.releases.push(() => socket.close());
    socket.verbosity = "allSubs";
    for (const endpoint of endpoints) {
      await socket.bind(endpoint).catch((error: Error) => {
        throw new Error(`can't listen on ${endpoint}: ${error.message}`);
      });
    }
    this.sockets.push(socket);
    this.greet(socket).catch(() => {});
  }

  /** One `state` answers all the subscriptions of a moment. */
  private async greet(socket: XPublisher): Promise<void> {
    for await (const [frame] of socket) {
      if (frame![0] !== SUBSCRIBE || this.greeting) continue;
      this.greeting = true;
      setTimeout(() => {
        this.greeting = false;
        this.publish({ type: "state", bookings: this.readState() });
      }, STATE_SPACING_MS).unref();
    }
  }

  publish(event: LiveEvent): void {
    const envelope = { version: EVENTS_VERSION, sequence: ++this.sequence, time: new Date().toISOString() };
    const frames = ["id" in event ? event.id : event.type, JSON.stringify({ ...envelope, ...event })];
    // A socket takes one send at a time.
    this.sending = this.sending.then(() => Promise.allSettled(this.sockets.map(async (each) => each.send(frames))));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.sending;
    this.sockets.length = 0;
    for (const release of this.releases.splice(0).reverse()) release();
  }
}
