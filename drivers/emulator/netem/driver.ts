import { DIRECTIONS, type Direction, type Loss } from "../condition.ts";
import type { Device, DeviceContext, Finding, Ingress } from "../device.ts";
import type { Counters, Delay } from "../emulator.ts";
import { SettingsWatch } from "../settings-watch.ts";
import type { NetemConfig } from "./config.ts";
import { finding } from "./health.ts";
import { delayRequest, lossRequest } from "./requests.ts";
import { Site } from "./site.ts";
import { refuseSshPath } from "./ssh-path.ts";

/** What tc, nft and ethtool say of each interface. */
type Shown = Readonly<Record<string, readonly string[]>>;

class Netem implements Device<Shown> {
  private readonly watch = new SettingsWatch("netem", () => this.snapshot());
  private limited = false;
  private mayDrop = false;

  /** The forward site, then the reverse. */
  constructor(private readonly sites: readonly Site[]) {}

  /** Waits for both, so that no request is still under way when a failure leads to a restore. */
  private async eachSite<T>(work: (site: Site, direction: Direction) => Promise<T>): Promise<T[]> {
    const both = this.sites.map((site, at) => work(site, DIRECTIONS[at]!));
    await Promise.allSettled(both);
    return Promise.all(both);
  }

  /** A host that lost its session has cleared itself. That fails the cell under way; the next one starts anew. */
  async hold(): Promise<void> {
    if (this.sites.every(({ held }) => held)) return;
    this.watch.forget();
    await this.eachSite((site) => site.hold());
  }

  async snapshot(): Promise<Shown> {
    return Object.fromEntries(await this.eachSite(async (site) => [site.name, await site.ask("show")] as const));
  }

  async setDelay(delay: Delay): Promise<void> {
    await this.hold();
    await this.watch.check();
    await this.watch.change(() => this.eachSite((site) => site.ask(delayRequest(delay))));
    this.limited = Boolean(delay.rateMbps);
  }

  async setLoss(loss: Loss | undefined): Promise<void> {
    if (!loss) await this.hold();
    await this.watch.check();
    if (!loss?.percent && !this.mayDrop) return;
    this.mayDrop = true;
    await this.watch.change(() => this.eachSite((site, direction) => site.ask(lossRequest(loss, direction))));
    this.mayDrop = Boolean(loss?.percent);
  }

  /** Each host keeps its own note of what to put back, where only root can write. */
  async restore(): Promise<void> {
    this.watch.forget();
    await this.eachSite((site) =>
      site.ask("clear").catch(async () => {
        await site.hold();
        await site.ask("clear");
      }),
    );
  }

  async repair(): Promise<string[]> {
    await this.restore();
    return [];
  }

  async counters(): Promise<Counters> {
    const lines = (await this.eachSite((site) => site.ask("count"))).flat().map((line) => line.split(" "));
    const total = (kind: string): number =>
      lines.reduce((sum, [name, count]) => sum + (name === kind ? Number(count) : 0), 0);
    // A bottleneck's queue is meant to overflow; without one, that is a fault.
    return { droppedPackets: total("loss"), [this.limited ? "queueDrops" : "overflowPackets"]: total("queue") };
  }

  async describe(): Promise<Record<string, string>> {
    return { kind: "software", device: `netem and nftables on ${this.sites.map(({ name }) => name).join(" and ")}` };
  }

  async findings(): Promise<Finding[]> {
    return (
      await this.eachSite(async (site) => (await site.ask("check")).map((line) => finding(site.name, line)))
    ).flat();
  }

  async close(): Promise<void> {
    await this.eachSite((site) => site.release());
  }
}

export async function openNetem(config: NetemConfig, { ends, host, transcript }: DeviceContext): Promise<Device> {
  const middle = config.interfaces?.map((name): Ingress => ({ host: host(config.host!), interface: name }));
  // Forward packets come in at the second host, or on the middle box's side towards the first.
  const ingresses = middle ?? ends.toReversed();
  const device = new Netem(ingresses.map((ingress) => new Site(ingress, config, transcript)));
  try {
    await Promise.all([...ends, ...(middle ?? [])].map(refuseSshPath));
    await device.hold();
    return device;
  } catch (error) {
    await device.close();
    throw error;
  }
}
