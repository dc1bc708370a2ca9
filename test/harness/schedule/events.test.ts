import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { curveKeyPair, Subscriber } from "zeromq";
import { addBooking } from "../../../harness/schedule/add-booking.ts";
import { cancelBooking } from "../../../harness/schedule/cancel-booking.ts";
import { Publisher } from "../../../harness/schedule/events/publisher.ts";
import { watchBookings } from "../../../harness/schedule/events/watch-bookings.ts";
import { scratchFolder } from "../../run-cli.ts";
import { PATIENT, site, startService, TINY } from "./site.ts";
import { documentedSubscriber } from "./subscriber.ts";

afterEach(() => vi.unstubAllEnvs());

async function freeEndpoint() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return `tcp://127.0.0.1:${port}`;
}

test("a subscriber that never reads costs the publisher neither a wait nor its memory", async () => {
  const path = join(scratchFolder(), "events.sock");
  await using publisher = new Publisher(() => []);
  await publisher.bindLocal(path);
  expect(statSync(path).mode & 0o777).toBe(0o660);
  const stalled = new Subscriber({ linger: 0, receiveTimeout: 500 });
  onTestFinished(() => stalled.close());
  stalled.subscribe();
  stalled.connect(`ipc://${path}`);
  await expect.poll(() => stalled.readable, PATIENT).toBe(true);

  for (let count = 0; count < 20_000; count++)
    publisher.publish({ type: "notice", id: "a", message: "x".repeat(1000) });
  // This would never settle if a send waited for the subscriber.
  await publisher[Symbol.asyncDispose]();
  let received = 0;
  while (await stalled.receive().catch(() => false)) received++;
  expect(received).toBeLessThan(10_000);
});

test("a file in the socket's place is left alone", async () => {
  const path = join(scratchFolder(), "results.csv");
  writeFileSync(path, "precious");
  await using publisher = new Publisher(() => []);
  await expect(publisher.bindLocal(path)).rejects.toThrow("not a socket");
  expect(readFileSync(path, "utf8")).toBe("precious");
});

test("TCP needs keys", async () => {
  const endpoints = [await freeEndpoint()];
  expect(() => site({ service: { tcpEvents: { endpoints } } })).toThrow("secretKeyEnv is missing");
  const { inventory } = site({
    service: { tcpEvents: { endpoints, secretKeyEnv: "UNSET_KEY", clientKeysEnv: "UNSET_KEYS" } },
  });
  await expect(startService(inventory)).rejects.toThrow("UNSET_KEY must hold a CURVE key");
});

test("over TCP, only a subscriber whose key is listed hears anything", async () => {
  const endpoint = await freeEndpoint();
  const [server, friend, stranger] = [curveKeyPair(), curveKeyPair(), curveKeyPair()];
  vi.stubEnv("SERVICE_KEY", server.secretKey);
  vi.stubEnv("CLIENT_KEYS", `${curveKeyPair().publicKey} ${friend.publicKey}`);
  const tcpEvents = { endpoints: endpoint, secretKeyEnv: "SERVICE_KEY", clientKeysEnv: "CLIENT_KEYS" };
  const { inventory, cli } = site({ dead: true, service: { tcpEvents, retries: 0 } });
  const as = (keys) => ({
    MPIWAN_SERVER_KEY: server.publicKey,
    MPIWAN_PUBLIC_KEY: keys.publicKey,
    MPIWAN_SECRET_KEY: keys.secretKey,
  });
  await startService(inventory);
  const plain = new Subscriber({ linger: 0 });
  onTestFinished(() => plain.close());
  plain.subscribe();
  plain.connect(endpoint);

  const refused = await cli(["watch", "--endpoint", endpoint], as(stranger));
  expect([refused.exitCode, refused.stdout, refused.stderr]).toEqual([
    1,
    "",
    expect.stringContaining("turned these keys away"),
  ]);
  const heard = documentedSubscriber(endpoint, as(friend));
  await expect.poll(() => heard[0]?.type, PATIENT).toBe("state");
  await addBooking(TINY, { inventory, link: "ab" });
  await expect.poll(() => heard.at(-1).booking?.state, PATIENT).toBe("failed");
  expect(plain.readable).toBe(false);
});

test.each(["the state folder", "an endpoint"])(
  "`watch ID` on %s ends when the booking is cancelled",
  async (source) => {
    const { inventory, stateDir } = site();
    const { id } = await addBooking(TINY, { inventory, at: "2091-01-01" });
    await addBooking(TINY, { inventory, at: "2091-01-02" });
    await startService(inventory);
    const endpoint = source === "an endpoint" ? `ipc://${stateDir}/service/events.sock` : undefined;
    const heard = [];
    const watching = watchBookings({ inventory, id, endpoint, onEvent: (event) => heard.push(event) });
    await expect.poll(() => heard, PATIENT).toMatchObject([{ type: "state", bookings: [{ id, state: "waiting" }] }]);
    await cancelBooking(id, { inventory });
    expect(await watching).toMatchObject({ id, state: "cancelled" });
  },
);
