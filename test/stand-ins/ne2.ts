import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { box } from "./box.ts";

export const PASSWORD = 'c0rrect "horse" staple';
export const BASIC = Buffer.from(`admin:${PASSWORD}`).toString("base64");

const MS_PER_UNIT = { S: 1000, MS: 1, US: 0.001 };
const isOn = ({ enabled }) => String(enabled) === "true";

const newPort = (logicalId) => ({
  logicalId,
  policer: { enabled: false },
  profiles: [],
  defaultProfile: {
    enabled: "true",
    ethernetDelay: { enabled: "false", delay: 10, units: "US", pdvMode: "NONE", spread: 1 },
    packetDrop: { enabled: false, rdmSel: { dist: "PERIODIC", interval: 10, burstlen: 1, stddev: 10 } },
    shaper: { enabled: false },
    reorder: { enabled: false },
    duplication: { enabled: false },
  },
});

function merge(into, change) {
  for (const [key, value] of Object.entries(change)) {
    if (typeof value === "object" && !Array.isArray(value)) merge((into[key] ??= {}), value);
    else into[key] = value;
  }
}

function way({ defaultProfile: { ethernetDelay, packetDrop } }) {
  const { dist, interval, burstlen, stddev } = packetDrop.rdmSel;
  const drop = { percent: (100 * burstlen) / interval, distribution: dist.toLowerCase() };
  return {
    delayMs: isOn(ethernetDelay) ? ethernetDelay.delay * MS_PER_UNIT[ethernetDelay.units] : 0,
    drop: isOn(packetDrop) ? { ...drop, gaussianDeviation: stddev / interval } : undefined,
  };
}

/**
 * A Network Emulator II with ports 1 and 2, as far as its REST interface is publicly known, on a loopback port.
 * `misbehave(request)` may answer in its place: with a status, "silence", or "forget" for a 200 that stores nothing.
 */
export async function standInNe2(line, tls) {
  vi.stubEnv("NE2_PASSWORD", PASSWORD);
  const ne2 = Object.assign(box(line), {
    ports: { 1: newPort(1), 2: newPort(2) },
    alarms: { LOS: "green", LOL: "green" },
    tokens: new Set(),
    issued: [],
    requests: [],
    misbehave: (_request) => undefined,
    /** As the vendor's GUI would. */
    async change(number, settings) {
      merge(ne2.ports[number], settings);
      await ne2.impair([way(ne2.ports[1]), way(ne2.ports[2])]);
    },
  });

  async function answer({ method, path, body, authorization }, response) {
    if (path === "/api" && authorization === `Basic ${BASIC}`) {
      const token = randomUUID();
      ne2.issued.push(token);
      ne2.tokens.add(`Token ${token}`);
      response.setHeader("X-Auth-Token", token);
      return [200, { token }];
    }
    if (!ne2.tokens.has(authorization)) return [401, { error: `${authorization} is not valid` }];
    if (path === "/api/actions/hwInfo") return [200, { model: "stand-in", adminPassword: PASSWORD }];
    const [, kind, number] = /^\/api\/(hw|stats|alarms)\/Port\/([12])$/.exec(path) ?? [];
    if (!kind) return [404, { error: "no such thing" }];
    if (kind === "alarms") return [200, { [`Port${number}`]: ne2.alarms }];
    if (kind === "stats") {
      const { packets } = await ne2.counters();
      return [200, { [`Port${number}`]: { defaultProfile: { ETH_PROFILE_RX_PACKETS: { current: packets } } } }];
    }
    if (method === "PUT") await ne2.change(number, body);
    return [200, ne2.ports[number]];
  }

  async function serve(incoming, response) {
    const sent = await text(incoming);
    const { method, url: path, headers } = incoming;
    const request = { method, path, body: sent ? JSON.parse(sent) : undefined, authorization: headers.authorization };
    ne2.requests.push(request);
    const fault = ne2.misbehave(request);
    if (fault === "silence") return;
    // Careless firmware repeats what it was sent.
    const trace = { trace: `${headers.authorization} for admin:${PASSWORD}` };
    const [status, body] = fault ? [fault === "forget" ? 200 : fault, trace] : await answer(request, response);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  }

  const listener = (incoming, response) => void serve(incoming, response).catch(() => response.destroy());
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    vi.unstubAllEnvs();
  });
  const url = `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`;
  const login = { username: "admin", passwordEnv: "NE2_PASSWORD" };
  // The port stays ours, so that no later request can reach another program.
  const unplug = () => server.on("connection", (socket) => socket.resetAndDestroy()).closeAllConnections();
  return Object.assign(ne2, { unplug, config: { driver: "ixia-ne2", url, ports: [1, 2], ...login, settleSeconds: 0 } });
}
