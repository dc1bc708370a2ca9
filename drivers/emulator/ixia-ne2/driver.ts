import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { DIRECTIONS, type Direction, type Loss } from "../condition.ts";
import type { Device, DeviceContext, Finding, Leftover } from "../device.ts";
import { roundedLossPercent } from "../drop-interval.ts";
import { EmulatorFault, EmulatorUnreachable, type Counters, type Delay } from "../emulator.ts";
import { flatten } from "../flatten.ts";
import { SettingsWatch } from "../settings-watch.ts";
import { Ne2Client, PRIVATE_KEY } from "./client.ts";
import type { IxiaNe2Config } from "./config.ts";
import { alarms, interference } from "./health.ts";
import { NoAnswer } from "./http.ts";
import { delayPart, dropPart, holds, ownedSchema, PARTS, portSchema, type Owned, type Port } from "./port.ts";
import { planRepair } from "./repair.ts";

/** By port number. */
type Ports = Readonly<Record<number, Port>>;
type Wanted = (number: number, direction: Direction) => Partial<Owned>;

const MOST_FACTS = 40;

class IxiaNe2 implements Device<Ports> {
  private readonly watch: SettingsWatch<Ports>;
  readonly appliedLossPercent = roundedLossPercent;

  constructor(
    private readonly config: IxiaNe2Config,
    private readonly client: Ne2Client,
  ) {
    this.watch = new SettingsWatch(client.origin, () => this.snapshot());
  }

  /** Waits for both, so that no request is still under way when a failure leads to a restore. */
  private async eachPort<T>(work: (number: number, direction: Direction) => Promise<T>): Promise<T[]> {
    const both = this.config.ports.map((number, at) => work(number, DIRECTIONS[at]!));
    await Promise.allSettled(both);
    return Promise.all(both);
  }

  async describe(): Promise<Record<string, string>> {
    const { url, ports, stddevUnit, settleSeconds } = this.config;
    // Nothing depends on these facts, and their shape is not public.
    const info = await this.client.get("/api/actions/hwInfo").catch(() => ({}));
    const facts = flatten(info, "hwInfo").filter(([path]) => !PRIVATE_KEY.test(path));
    return {
      kind: "hardware",
      device: `Ixia Network Emulator II at ${new URL(url).hostname}, ports ${ports.join(" and ")}`,
      stddevUnit,
      settleSeconds: String(settleSeconds),
      ...Object.fromEntries(facts.slice(0, MOST_FACTS).map(([path, leaf]) => [path, this.client.safe(String(leaf))])),
    };
  }

  async snapshot(): Promise<Ports> {
    const ports = await this.eachPort(async (number) => {
      const { data, error } = portSchema.safeParse(await this.client.get(`/api/hw/Port/${number}`));
      if (!error) return [number, data] as const;
      const fault = z.prettifyError(error).replaceAll(/\s+/g, " ");
      throw new EmulatorFault(`${this.client.origin} describes port ${number} in an unknown way: ${fault}.`);
    });
    return Object.fromEntries(ports);
  }

  saved(ports: Ports): Record<number, Owned> {
    return Object.fromEntries(this.config.ports.map((each) => [each, ownedSchema.parse(ports[each]!.defaultProfile)]));
  }

  async setDelay(delay: Delay): Promise<void> {
    await this.program(() => ({ ethernetDelay: delayPart(delay) }), /^\d+\.defaultProfile\.ethernetDelay\./);
  }

  async setLoss(loss: Loss | undefined): Promise<void> {
    const wanted: Wanted = (_number, direction) => ({ packetDrop: dropPart(loss, direction, this.config) });
    await this.program(wanted, /^\d+\.defaultProfile\.packetDrop\./);
  }

  async restore(ports: Ports): Promise<void> {
    const found = this.saved(ports);
    this.watch.forget();
    await this.program((number) => found[number]!);
  }

  async repair(leftover: Leftover): Promise<string[]> {
    const ports = await this.snapshot();
    const plan = (number: number) => planRepair(number, ports[number]!.defaultProfile, leftover, this.config);
    await this.program((number) => plan(number).wanted);
    return this.config.ports.flatMap((number) => plan(number).notes);
  }

  /** Every value sent is programmed again, which disturbs traffic, so only the parts that differ are sent. */
  private async program(wanted: Wanted, ours?: RegExp): Promise<void> {
    const lacking = (ports: Ports) =>
      this.config.ports.flatMap((number, at) => {
        const [present, parts] = [ports[number]!.defaultProfile, wanted(number, DIRECTIONS[at]!)];
        return PARTS.flatMap((part) => {
          const value = parts[part];
          return value && !holds(present[part], value) ? [{ number, part, value, present: present[part] }] : [];
        });
      });
    const changes = lacking(await this.watch.check());
    if (changes.length === 0) return;
    const after = await this.watch.change(async () => {
      await this.eachPort(async (number) => {
        const parts = changes.filter((change) => change.number === number).map(({ part, value }) => [part, value]);
        if (parts.length > 0)
          await this.client.put(`/api/hw/Port/${number}`, { defaultProfile: Object.fromEntries(parts) });
      });
      await sleep(this.config.settleSeconds * 1000);
    }, ours);
    const [ignored] = lacking(after);
    if (!ignored) return;
    throw new EmulatorFault(
      `${this.client.origin} accepted ${JSON.stringify(ignored.value)} for port ${ignored.number}'s ${ignored.part}, ` +
        `but reads back ${JSON.stringify(ignored.present)}. If it is only slow, raise settleSeconds.`,
    );
  }

  private async alarms(): Promise<Finding[]> {
    const read = async (number: number): Promise<Finding[]> =>
      alarms(number, await this.client.get(`/api/alarms/Port/${number}`), this.config.ignoreAlarms);
    return (await this.eachPort(read)).flat();
  }

  async counters(): Promise<Counters> {
    const [stats, findings] = await Promise.all([
      this.eachPort((number) => this.client.get(`/api/stats/Port/${number}`)),
      this.alarms(),
    ]);
    const alarm = findings.find(({ severity }) => severity === "fault");
    if (alarm) throw new Error(`${this.client.origin}: ${alarm.message}`);
    const leaves = stats.flatMap((each) => flatten(each));
    return Object.fromEntries(
      leaves.filter(
        (entry): entry is [string, number] => /packets|drop/i.test(entry[0]) && typeof entry[1] === "number",
      ),
    );
  }

  async findings(): Promise<Finding[]> {
    const ports = await this.watch.check();
    const findings = this.config.ports.flatMap((number) => interference(number, ports[number]!));
    if (this.client.origin.startsWith("http:")) {
      const message = `The password goes to ${this.client.origin} unencrypted.`;
      findings.push({ severity: "warning", message, fix: "Use an https:// address, with caFile if need be." });
    }
    return [...findings, ...(await this.alarms())];
  }

  async close(): Promise<void> {
    this.client.close();
  }
}

export async function openIxiaNe2(config: IxiaNe2Config, context: DeviceContext): Promise<Device> {
  const device = new IxiaNe2(config, new Ne2Client(config, context));
  try {
    await device.snapshot();
    return device;
  } catch (error) {
    await device.close();
    throw error instanceof NoAnswer ? new EmulatorUnreachable(error.message) : error;
  }
}
