import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../records/input-error.ts";
import type { LiveEvent } from "./messages.ts";
import { clientKeys, subscribe } from "./subscribe.ts";

const ANSWER_SECONDS = 10;

/** Hears one publisher's `state`, and then its other events, until the signal aborts. */
export async function watchEndpoint(
  endpoint: string,
  hear: (event: LiveEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  if (!/^(ipc|tcp):\/\/./.test(endpoint)) {
    throw new InputError(`Expected an endpoint such as tcp://host:5556 or ipc:///path, got "${endpoint}".`);
  }
  let greeted = false;
  const onEvent = (event: LiveEvent): void => {
    // Later states answer other people's subscriptions.
    if ((event.type === "state") !== greeted) hear(event);
    greeted ||= event.type === "state";
  };
  using subscription = await subscribe(onEvent, endpoint.startsWith("tcp") ? clientKeys() : undefined);
  subscription.connect(endpoint);
  const stopped = signal.aborted ? Promise.resolve() : once(signal, "abort");
  await Promise.race([subscription.ended, stopped, sleep(ANSWER_SECONDS * 1000, undefined, { ref: false })]);
  if (!greeted && !signal.aborted) {
    throw new Error(
      `${endpoint} gave no answer in ${ANSWER_SECONDS} s. Is the service up, and is MPIWAN_SERVER_KEY its key?`,
    );
  }
  await Promise.race([subscription.ended, stopped]);
}
