import { setTimeout as sleep } from "node:timers/promises";
import { thisHost } from "../../host/open-host.ts";
import { CommandFailed, runCommand } from "../../host/run-command.ts";
import { readSecret } from "../../host/secret.ts";
import { lossPercentIn, type Loss } from "../condition.ts";
import type { Device, DeviceContext } from "../device.ts";
import { EmulatorFault, EmulatorUnreachable, type Delay } from "../emulator.ts";
import { redact } from "../redact.ts";
import { SettingsWatch } from "../settings-watch.ts";
import type { CommandConfig } from "./config.ts";

/** EX_UNAVAILABLE of sysexits.h, and ssh's own failure. */
const UNREACHABLE_STATUSES = [69, 255];
const SECRET_NAME = /PASS|SECRET|TOKEN|COMMUNITY|_KEY$/i;
/** A shorter value, such as the 1 of PASS_ENV=1, would blot out ordinary text. */
const LEAST_SECRET_LENGTH = 4;
const NO_DELAY: Delay = { addedRttMs: 0 };

function conditionVariables({ addedRttMs, rateMbps, jitterMs }: Delay, loss: Loss | undefined): string[] {
  return Object.entries({
    RTT_MS: Number(addedRttMs.toFixed(3)),
    DELAY_MS: Number((addedRttMs / 2).toFixed(4)),
    RATE_MBPS: rateMbps,
    JITTER_MS: jitterMs ?? 0,
    LOSS_PERCENT: loss?.percent ?? 0,
    LOSS_FORWARD_PERCENT: lossPercentIn(loss, "forward"),
    LOSS_REVERSE_PERCENT: lossPercentIn(loss, "reverse"),
    LOSS_DIRECTION: loss?.direction,
    LOSS_DISTRIBUTION: loss?.distribution,
    LOSS_SEED: loss?.seed,
    GAUSSIAN_DEVIATION: loss?.gaussianDeviation,
    BURST_PACKETS: loss?.burstPackets,
  }).map(([name, value]) => `MPIWAN_${name}=${value ?? ""}`);
}

/** Runs one of the operator's commands, and keeps the environment's secrets out of what it prints. */
function runner(config: CommandConfig, { folder, transcript }: DeviceContext) {
  const secrets = [
    ...config.secretsEnv.map((name) => readSecret(name, "a secret of the emulator's commands")),
    ...Object.entries(process.env).flatMap(([name, value = ""]) =>
      SECRET_NAME.test(name) && value.length >= LEAST_SECRET_LENGTH ? value : [],
    ),
  ];
  return async (name: "set" | "clear" | "show", variables: readonly string[] = []): Promise<string> => {
    const began = performance.now();
    const note = (answer: string): string => {
      const milliseconds = Math.round(performance.now() - began);
      transcript({ request: [name, ...variables].join(" "), answer: redact(answer, secrets), milliseconds });
      return redact(answer, secrets);
    };
    const command = ["env", ...variables, "sh", "-c", 'cd "$0" && eval "$1" </dev/null', folder, config[name]!];
    try {
      return note(await runCommand(thisHost(), command, { timeoutSeconds: config.timeoutSeconds }));
    } catch (error) {
      const exit = error instanceof CommandFailed ? error.exit : undefined;
      const how = exit ? `ended with status ${exit.code}: ${exit.stderr}` : `took over ${config.timeoutSeconds} s.`;
      const unreachable = !exit || UNREACHABLE_STATUSES.includes(exit.code ?? 0);
      throw Object.assign(new Error(note(`The emulator's ${name} command ${how}`)), { unreachable });
    }
  };
}

export async function openCommand(config: CommandConfig, context: DeviceContext): Promise<Device<string[]>> {
  const run = runner(config, context);
  const snapshot = async (): Promise<string[]> => (config.show ? (await run("show")).split("\n") : []);
  const watch = new SettingsWatch("the emulator", snapshot);
  let [delay, loss]: [Delay, Loss | undefined] = [NO_DELAY, undefined];
  let inForce: string | undefined;

  async function set(change: "delay" | "loss"): Promise<void> {
    await watch.check();
    const variables = conditionVariables(delay, loss);
    if (inForce === variables.join()) return;
    inForce = undefined;
    await watch.change(async () => {
      await run("set", [`MPIWAN_CHANGE=${change}`, ...variables]);
      await sleep(config.settleSeconds * 1000);
    });
    inForce = variables.join();
  }

  async function restore(): Promise<void> {
    [delay, loss, inForce] = [NO_DELAY, undefined, undefined];
    watch.forget();
    await run("clear");
  }

  // Without `show`, only `clear` can tell whether the emulator is there.
  await (config.show ? snapshot() : restore()).catch((error: Error & { unreachable?: boolean }) => {
    throw new (error.unreachable ? EmulatorUnreachable : EmulatorFault)(error.message);
  });
  return {
    describe: async () => ({ kind: "command", device: config.device ?? "the operator's own commands" }),
    snapshot,
    restore,
    repair: () => restore().then(() => []),
    setDelay: (wanted) => ((delay = wanted), set("delay")),
    setLoss: (wanted) => ((loss = wanted?.percent ? wanted : undefined), set("loss")),
    counters: async () => ({}),
    findings: async () => [],
    close: async () => {},
  };
}
