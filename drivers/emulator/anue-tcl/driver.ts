import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../../host/host.ts";
import { thisHost } from "../../host/open-host.ts";
import { DIRECTIONS, lossPercentIn, type Direction, type Loss } from "../condition.ts";
import type { Device, DeviceContext, Finding, Transcript } from "../device.ts";
import { dropInterval, roundedLossPercent } from "../drop-interval.ts";
import { EmulatorFault, EmulatorUnreachable, type Counters, type Delay } from "../emulator.ts";
import { Refusal, type LineSession } from "../line-session.ts";
import { SettingsWatch } from "../settings-watch.ts";
import type { AnueTclConfig } from "./config.ts";
import { connect, tclWord } from "./connection.ts";

/** What the `show` command gives for each line. */
type Lines = Readonly<Record<string, string>>;
type Variables = Readonly<Record<string, number>>;

/** Runs an inventory's command with these Tcl variables set. */
const script = (command: string, variables: Variables = {}): string =>
  [...Object.entries(variables).map(([name, value]) => `set ${name} ${value}`), `eval ${tclWord(command)}`].join("; ");

class AnueTcl implements Device<Lines> {
  private session: Promise<LineSession> | undefined;
  private readonly watch: SettingsWatch<Lines>;
  /** What was last sent of each kind, while it is known to be in force. */
  private readonly sent = new Map<"delay" | "loss", string>();
  readonly appliedLossPercent = roundedLossPercent;

  constructor(
    private readonly config: AnueTclConfig,
    private readonly host: Host,
    private readonly transcript: Transcript,
  ) {
    this.watch = new SettingsWatch(`the emulator at ${config.address}`, () => this.snapshot());
  }

  /** The device keeps its settings without us, so a lost session is simply made again. */
  connected(): Promise<LineSession> {
    const earlier = this.session?.catch(() => undefined);
    return (this.session = Promise.resolve(earlier).then(async (session) => {
      if (session && !session.lost) return session;
      await session?.[Symbol.asyncDispose]();
      return connect(this.host, this.config, this.transcript);
    }));
  }

  /** Every request may be sent twice, so each gets a second try on a new session. */
  private async ask(request: string): Promise<string> {
    const send = async (): Promise<string> => (await (await this.connected()).ask(request)).join("\n");
    try {
      return await send().catch((error: unknown) => {
        if (error instanceof EmulatorFault) throw error;
        return send();
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Error(`The emulator at ${this.config.address} refused a command: ${error.message}`);
    }
  }

  private async eachLine(request: (direction: Direction) => string): Promise<[line: string, result: string][]> {
    const { lines, profile } = this.config;
    const results: [string, string][] = [];
    for (const [at, line] of lines.entries()) {
      const choose = `set line ${line}; set profile ${profile}; set_default_line -line $line; set_default_profile -p $profile`;
      results.push([`line${line}`, await this.ask(`${choose}; ${request(DIRECTIONS[at]!)}`)]);
    }
    return results;
  }

  private async program(kind: "delay" | "loss", request: (direction: Direction) => string): Promise<void> {
    await this.watch.check();
    const whole = DIRECTIONS.map(request).join("\n");
    if (this.sent.get(kind) === whole) return;
    this.sent.delete(kind);
    await this.watch.change(async () => {
      await this.eachLine((direction) => `${request(direction)}; apply_profiles -line $line`);
      await sleep(this.config.settleSeconds * 1000);
    });
    this.sent.set(kind, whole);
  }

  setDelay({ addedRttMs }: Delay): Promise<void> {
    return this.program("delay", () => script(this.config.commands.delay, { delayUs: Math.round(addedRttMs * 500) }));
  }

  setLoss(loss: Loss | undefined): Promise<void> {
    const { commands } = this.config;
    return this.program("loss", (direction) => {
      const asked = lossPercentIn(loss, direction);
      if (!loss || asked === 0) return script(commands.noLoss);
      if (loss.distribution === "bursty") throw new EmulatorFault("anue-tcl has no bursty loss.");
      const [percent, interval] = [roundedLossPercent(asked), dropInterval(asked)];
      const variables = { percent, fraction: 1 / interval, interval, stddevPackets: loss.gaussianDeviation * interval };
      return script(commands[loss.distribution], variables);
    });
  }

  async snapshot(): Promise<Lines> {
    const { show } = this.config.commands;
    return show ? Object.fromEntries(await this.eachLine(() => script(show))) : {};
  }

  /** The earlier settings can't be read in any known form, so the profile is left with no delay and no loss. */
  async restore(): Promise<void> {
    this.watch.forget();
    this.sent.clear();
    await this.setLoss(undefined);
    await this.setDelay({ addedRttMs: 0 });
  }

  async repair(): Promise<string[]> {
    await this.restore();
    return [];
  }

  async counters(): Promise<Counters> {
    const lines = await this.eachLine(() => "get_profile_stats -line $line -p $profile");
    const totals = lines.flatMap(([line, stats]) =>
      [...stats.matchAll(/(\w+_CUMULATIVE)\s+(\d+)/g)].map(([, name, count]) => [`${line}.${name}`, Number(count)]),
    );
    return Object.fromEntries(totals) as Counters;
  }

  async describe(): Promise<Record<string, string>> {
    const { address, lines, profile, commands, settleSeconds } = this.config;
    return {
      kind: "hardware",
      device: `Anue XGEM at ${address}, lines ${lines.join(" and ")}, profile ${profile}`,
      package: await this.ask("package provide anue::xgem"),
      settleSeconds: String(settleSeconds),
      ...Object.fromEntries(Object.entries(commands).map(([name, command]) => [`commands.${name}`, command ?? ""])),
    };
  }

  async findings(): Promise<Finding[]> {
    if (this.config.commands.show) return [];
    const message = "The emulator's settings can't be read back, so someone else's change to its loss would go unseen.";
    return [{ severity: "warning", message, fix: "Set commands.show to the package's command that reads a profile." }];
  }

  async close(): Promise<void> {
    const session = await this.session?.catch(() => undefined);
    // The shell ends next, which lets go of the device whether or not this works.
    await session?.ask("close_conn").catch(() => {});
    await session?.[Symbol.asyncDispose]();
  }
}

export async function openAnueTcl(config: AnueTclConfig, { host, transcript }: DeviceContext): Promise<Device> {
  const device = new AnueTcl(config, config.host ? host(config.host) : thisHost(), transcript);
  await device.connected().catch((error: Error) => {
    throw error instanceof EmulatorFault ? error : new EmulatorUnreachable(error.message);
  });
  return device;
}
