import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { quote } from "../../drivers/host/quote.ts";

function settingsFrom(variables) {
  const number = (name) => Number(variables[`MPIWAN_${name}`] ?? 0);
  const loss = {
    percent: number("LOSS_PERCENT"),
    distribution: variables.MPIWAN_LOSS_DISTRIBUTION,
    direction: variables.MPIWAN_LOSS_DIRECTION,
    seed: number("LOSS_SEED"),
    gaussianDeviation: number("GAUSSIAN_DEVIATION"),
    burstPackets: number("BURST_PACKETS"),
  };
  const delay = { addedRttMs: number("RTT_MS"), rateMbps: number("RATE_MBPS"), jitterMs: number("JITTER_MS") };
  return { delay, loss: loss.percent > 0 ? loss : null };
}

/** An operator's own commands for the `command` driver: they hand their environment to a local pair's delay line. */
export async function scriptedLine(line) {
  const server = createServer((socket) => {
    const serve = async (request) => {
      const [verb, ...words] = request.split(" ");
      if (verb !== "show") await line.restore(settingsFrom(Object.fromEntries(words.map((word) => word.split("=")))));
      socket.end(JSON.stringify(await line.snapshot()));
    };
    createInterface({ input: socket }).once("line", (request) => void serve(request));
  });
  await line.restore(settingsFrom({}));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const send = (words) =>
    quote("bash", "-c", `exec 3<>/dev/tcp/127.0.0.1/${server.address().port}; echo ${words} >&3; cat <&3`);
  return {
    driver: "command",
    set: send("set $(env | grep ^MPIWAN_)"),
    clear: send("clear"),
    show: send("show"),
    supports: ["periodic", "uniform", "poisson", "gaussian", "bursty", "lossDirection", "rateMbps", "jitterMs"],
  };
}
