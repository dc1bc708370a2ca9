import { existsSync, readdirSync, statSync } from "node:fs";
import { z } from "zod";
import { hostAccessShape } from "../../drivers/host/host-config.ts";
import type { Host } from "../../drivers/host/host.ts";
import { openHost } from "../../drivers/host/open-host.ts";
import type { Transport } from "../../drivers/mpi/build-probe.ts";
import { fullPaceMegabytes, LEAST_CAP_MEGABYTES } from "../../drivers/mpi/echo-plan.ts";
import { type Endpoint, type Ends, prepareEndpoint } from "../../drivers/mpi/endpoint.ts";
import { hostNetworkShape } from "../../drivers/mpi/mpi-config.ts";
import { preparePair } from "../../drivers/mpi/prepare-pair.ts";
import { checkInput } from "../inventory/check-input.ts";
import type { HostConfig } from "../inventory/inventory-schema.ts";
import { type Inventory, linkResources, readInventory } from "../inventory/inventory.ts";
import { lockResources } from "../locks/lock-resources.ts";
import { congestionControlSchema } from "../records/campaign.ts";
import { InputError } from "../records/input-error.ts";
import { refuseIfBooked } from "../schedule/refuse-if-booked.ts";
import { defaultRunFolder } from "../store/run-folder.ts";
import type { Estimate } from "./estimate.ts";
import { estimateAttempt, type ModelOptions } from "./from-run.ts";
import { openModels } from "./model-file.ts";
import { MOST_BUDGET_SECONDS } from "./probe-notes.ts";
import { probePair } from "./probe-pair.ts";
import { probeRecords, storeProbe } from "./store-probe.ts";

const BEYOND_BUDGET_SECONDS = 10;

const settingsSchema = z.object({
  budgetSeconds: z.number().min(1).max(MOST_BUDGET_SECONDS).default(20),
  /** The most that the probe may put on the link, if that is less than it sends at its full pace. */
  capMegabytes: z.number().min(LEAST_CAP_MEGABYTES).optional(),
  /** By default MPI if it starts, else plain TCP. */
  transport: z.enum(["mpi", "tcp"]).optional(),
  /** For plain TCP: a port that is open on either host. */
  port: z.int().min(1).max(65_535).optional(),
  /** For plain TCP behind NAT: the address at which the first host is reached, and the second. */
  addresses: z.tuple([z.ipv4(), z.ipv4()]).optional(),
  /** The interface on both hosts, or the first host's and the second's. */
  interfaces: z.array(hostNetworkShape.dataInterface.unwrap()).min(1).max(2).optional(),
  congestionControl: congestionControlSchema.optional(),
});

export interface PairOptions extends ModelOptions, Readonly<z.input<typeof settingsSchema>> {
  /** An inventory, or its file. Hosts that it does not name are given to ssh as they are. */
  readonly inventory?: string | Inventory | undefined;
  /** The folder that the probe is stored in; by default a new one under runs/. */
  readonly out?: string | undefined;
  /** When the wait for the answer began, by `performance.now()`. It ends within 10 s of the budget from then. */
  readonly beganMs?: number | undefined;
  readonly onNotice?: ((message: string) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface PairEstimate extends Estimate {
  readonly transport: Transport;
  readonly capMegabytes: number;
  /** Where the probe is stored, if it could be. */
  readonly run: string | undefined;
}

function hostConfig({ hosts }: Inventory, name: string): HostConfig {
  if (Object.hasOwn(hosts, name)) return hosts[name]!;
  if (hostAccessShape.ssh.safeParse(name).success) return { ssh: name };
  throw new InputError(`Expected an inventory's host or an ssh destination such as user@host, got "${name}".`);
}

/** A probe would spoil what others measure between the same hosts, and their impairments the probe. */
function lockTestbedHosts(inventory: Inventory, names: readonly string[], seconds: number): Disposable | undefined {
  const resources = Object.entries(inventory.links).flatMap(([name, link]) =>
    link.between?.every((host) => names.includes(host)) ? linkResources(inventory, { ...link, name }) : [],
  );
  if (!inventory.stateDir || resources.length === 0) return undefined;
  refuseIfBooked(inventory, resources, seconds);
  return lockResources(inventory.stateDir, resources, "an estimate");
}

/** An inventory may keep MPI's control traffic off the path. Otherwise the path is all that is known to join the hosts. */
function prepareHosts(
  hosts: readonly [Host, Host],
  configs: readonly [HostConfig, HostConfig],
  { transport, interfaces, signal }: { transport: Transport; interfaces: string[] | undefined; signal: AbortSignal },
): Promise<Ends> {
  const named = [interfaces?.[0] ?? configs[0].dataInterface, interfaces?.at(-1) ?? configs[1].dataInterface] as const;
  if (!configs.every(({ controlInterface }, end) => controlInterface && named[end]))
    return preparePair(hosts, { transport, interfaces: named, signal });
  const prepare = (end: 0 | 1): Promise<Endpoint> =>
    prepareEndpoint(hosts[end], { ...configs[end], dataInterface: named[end]!, transport }, signal);
  return Promise.all([prepare(0), prepare(1)]);
}

function checkFolder(folder: string): void {
  if (existsSync(folder) && !(statSync(folder).isDirectory() && readdirSync(folder).length === 0))
    throw new InputError(`${folder} is taken. Choose a new folder with --out, or read a probe again with --from.`);
}

/** Probes the path between two hosts, stores the probe as a run, and estimates the path's RTT and loss. */
export async function estimatePair(first: string, second: string, options: PairOptions = {}): Promise<PairEstimate> {
  const {
    model,
    timingOnly,
    inventory: listed,
    out,
    onNotice,
    signal: stop,
    beganMs = performance.now(),
    ...rest
  } = options;
  const [notice, signal] = [onNotice ?? ((): void => {}), stop ?? new AbortController().signal];
  const settings = checkInput(settingsSchema, rest, () => "estimate");
  const { budgetSeconds, capMegabytes, port = 0, addresses, interfaces, congestionControl } = settings;
  const transport = settings.transport ?? (addresses && "tcp");
  const inventory = readInventory(listed);
  const configs = [hostConfig(inventory, first), hostConfig(inventory, second)] as const;
  if (first === second) throw new InputError(`Expected two different hosts, got ${first} twice.`);
  if ((port || addresses) && transport === "mpi")
    throw new InputError("--port and --addresses are for --transport tcp; MPI chooses its own.");
  const startedAt = new Date();
  const folder = out ?? defaultRunFolder(`estimate-${first}-${second}`, startedAt.toISOString());
  checkFolder(folder);
  const models = openModels(model);
  // A model that can't be used must not cost a probe.
  models.link();
  using _locks = lockTestbedHosts(inventory, [first, second], budgetSeconds + BEYOND_BUDGET_SECONDS);

  const statedCap = Math.min(capMegabytes ?? Infinity, fullPaceMegabytes(budgetSeconds));
  notice(`Probing ${first} and ${second} for up to ${budgetSeconds} s, with at most ${statedCap} MB on the link.`);
  await using firstHost = openHost(first, configs[0], inventory.folder);
  await using secondHost = openHost(second, configs[1], inventory.folder);
  const prepare = (wanted: Transport): Promise<Ends> =>
    prepareHosts([firstHost, secondHost], configs, { transport: wanted, interfaces, signal });
  const orders = {
    budgetSeconds,
    capMegabytes,
    congestionControl,
    transport,
    port,
    addresses,
    beganMs,
    notice,
    signal,
  };
  const probed = await probePair(prepare, orders);

  const workload = { kind: "site-pair", budgetSeconds, capMegabytes, congestionControl, timingOnly } as const;
  const records = probeRecords(workload, probed, startedAt);
  const estimate = estimateAttempt({ links: [records.link] }, records.cell, records.attempt, { models })!;
  const run = await storeProbe(folder, records).then(
    () => folder,
    (error: Error) => {
      notice(`The probe could not be stored: ${error.message}`);
      return undefined;
    },
  );
  return { ...estimate, transport: probed.transport, capMegabytes: statedCap, run };
}
