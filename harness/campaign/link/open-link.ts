import type { Transcript } from "../../../drivers/emulator/device.ts";
import { isDevice, type DeviceConfig, type EmulatorConfig } from "../../../drivers/emulator/drivers.ts";
import { openDevice } from "../../../drivers/emulator/open-device.ts";
import type { Host } from "../../../drivers/host/host.ts";
import { openHost } from "../../../drivers/host/open-host.ts";
import { prepareEndpoint, type Endpoint, type Ends } from "../../../drivers/mpi/endpoint.ts";
import { linkResources, stateFolder, type Inventory, type Link } from "../../inventory/inventory.ts";
import { lockResources } from "../../locks/lock-resources.ts";
import { InputError } from "../../records/input-error.ts";
import { Releases } from "../releases.ts";
import { protect, repairLeftovers, type ProtectedEmulator } from "./protect.ts";
import { UndoRecords } from "./undo-record.ts";

export interface LinkOptions {
  /** What the link's locks are taken for; undefined if the caller holds them already. */
  readonly lockFor: string | undefined;
  readonly notice: (message: string) => void;
  readonly transcript?: Transcript | undefined;
}

/** An inventory's link, under its locks. Disposing of it restores its emulators, and then lets go of its hosts. */
export class OpenLink implements AsyncDisposable {
  readonly between: readonly [string, string];
  private readonly opened = new Map<string, Host>();
  private readonly connections = new Releases();
  private readonly releases = new Releases();

  constructor(
    readonly inventory: Inventory,
    readonly link: Link,
    private readonly options: LinkOptions,
  ) {
    if (!link.between) throw new InputError(`Link ${link.name} is the local testbed, which has no hosts of its own.`);
    this.between = link.between;
    if (options.lockFor !== undefined) {
      const locks = lockResources(stateFolder(inventory), linkResources(inventory, link), options.lockFor);
      this.releases.defer(async () => locks[Symbol.dispose]());
    }
    this.releases.use(this.connections);
  }

  get hosts(): readonly [Host, Host] {
    return [this.host(this.between[0]), this.host(this.between[1])];
  }

  /** Any of the inventory's hosts. Nothing connects until its first command. */
  host(name: string): Host {
    const { hosts, folder } = this.inventory;
    if (!this.opened.has(name)) this.opened.set(name, this.connections.use(openHost(name, hosts[name]!, folder)));
    return this.opened.get(name)!;
  }

  /** Named by what the device locks, which is the same in every user's inventory; else by the link's hosts. */
  undoRecords(config: DeviceConfig): UndoRecords {
    const all = linkResources(this.inventory, { ...this.link, emulator: config, fallback: undefined });
    const own = all.slice(this.between.length);
    return new UndoRecords(stateFolder(this.inventory), [config.driver, ...(own[0] ? own : all).sort()].join(", "));
  }

  /** Reaches an emulator and undoes what a killed run left on it. Nothing else changes until the first setter. */
  async openEmulator(config: DeviceConfig): Promise<ProtectedEmulator>;
  async openEmulator(config: EmulatorConfig): Promise<ProtectedEmulator | undefined>;
  async openEmulator(config: EmulatorConfig): Promise<ProtectedEmulator | undefined> {
    if (!isDevice(config)) return undefined;
    const { notice, transcript = () => {} } = this.options;
    const { hosts, folder } = this.inventory;
    const end = (name: string) => ({ host: this.host(name), interface: hosts[name]!.dataInterface! });
    const ends = [end(this.between[0]), end(this.between[1])] as const;
    const records = this.undoRecords(config);
    const device = await openDevice(config, { ends, host: (name) => this.host(name), folder, transcript });
    const emulator = this.releases.use(protect(device, this.link.name, records));
    for (const report of await repairLeftovers(device, config.driver, records)) notice(report);
    return emulator;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.releases[Symbol.asyncDispose]();
  }
}

export const openLink = (inventory: Inventory, link: Link, options: LinkOptions): OpenLink =>
  new OpenLink(inventory, link, options);

/** Builds the probe on both of a link's hosts. */
export function prepareEnds(opened: OpenLink, signal?: AbortSignal): Promise<Ends> {
  const prepare = (name: string): Promise<Endpoint> => {
    const config = opened.inventory.hosts[name]!;
    return prepareEndpoint(
      opened.host(name),
      { ...config, dataInterface: config.dataInterface!, launcher: opened.link.mpi.launcher },
      signal,
    );
  };
  return Promise.all([prepare(opened.between[0]), prepare(opened.between[1])]);
}
