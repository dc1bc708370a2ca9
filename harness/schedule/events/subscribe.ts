import { InputError } from "../../records/input-error.ts";
import { keysIn } from "./curve.ts";
import { EVENTS_VERSION, eventSchema, type LiveEvent } from "./messages.ts";

const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

export interface Subscription extends Disposable {
  connect(endpoint: string): void;
  /** Listens to just these local sockets, which need not exist yet. */
  follow(endpoints: readonly string[]): void;
  /** Settles when it is disposed of; rejects if the publisher turns this subscriber away. */
  readonly ended: Promise<unknown>;
}

/** The keys for a TCP endpoint, which has no plain form. */
export const clientKeys = () => ({
  curveServerKey: keysIn("MPIWAN_SERVER_KEY")[0],
  curvePublicKey: keysIn("MPIWAN_PUBLIC_KEY")[0],
  curveSecretKey: keysIn("MPIWAN_SECRET_KEY")[0],
});

/** Any user can publish on a manual run's socket, so what is not an event is dropped. */
function parseEvent(frame: Buffer | undefined): LiveEvent | undefined {
  try {
    const value = JSON.parse(String(frame)) as { version?: unknown };
    return value.version === EVENTS_VERSION ? eventSchema.parse(value) : undefined;
  } catch {
    return undefined;
  }
}

export async function subscribe(
  onEvent: (event: LiveEvent) => void,
  keys?: ReturnType<typeof clientKeys>,
): Promise<Subscription> {
  const { Subscriber } = await import("zeromq");
  const socket = new Subscriber({ linger: 0, maxMessageSize: MAX_MESSAGE_BYTES, ...keys });
  socket.subscribe();
  const receive = async (): Promise<void> => {
    for await (const [, frame] of socket) {
      const event = parseEvent(frame);
      if (event) onEvent(event);
    }
  };
  const refused = new Promise((_resolve, reject) => {
    const message = "The service turned these keys away. Its clientKeysEnv must hold MPIWAN_PUBLIC_KEY.";
    if (keys) socket.events.on("handshake:error:auth", () => reject(new Error(message)));
  });
  const followed = new Set<string>();
  return {
    connect(endpoint) {
      try {
        socket.connect(endpoint);
      } catch (error) {
        throw new InputError(`Can't connect to "${endpoint}": ${(error as Error).message}.`);
      }
    },
    follow(endpoints) {
      for (const endpoint of new Set([...endpoints, ...followed])) {
        try {
          if (!followed.has(endpoint) && followed.add(endpoint)) socket.connect(endpoint);
          if (!endpoints.includes(endpoint) && followed.delete(endpoint)) socket.disconnect(endpoint);
        } catch {
          // The path is too long for a socket, so nothing listens there either.
        }
      }
    },
    ended: Promise.race([receive(), refused]),
    [Symbol.dispose]: () => socket.close(),
  };
}
