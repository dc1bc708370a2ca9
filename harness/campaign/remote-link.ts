import { openHost } from "../../drivers/host/open-host.ts";
import { prepareEndpoint, type Endpoint, type Ends } from "../../drivers/mpi/endpoint.ts";
import { chooseLauncher } from "../../drivers/mpi/launchers.ts";
import type { Inventory } from "../inventory/inventory.ts";
import { liveLane } from "./live-lane.ts";
import type { PlannedLink } from "./plan.ts";
import type { Releases } from "./releases.ts";
import { surveyLink, type Opening } from "./survey-link.ts";
import type { Testbed } from "./testbed.ts";

/** Opens a link between two of the inventory's hosts, as one lane. */
export async function openRemoteLink(
  link: PlannedLink,
  inventory: Inventory,
  opening: Opening,
  releases: Releases,
): Promise<Pick<Testbed, "links" | "lanes">> {
  const prepare = (name: string): Promise<Endpoint> => {
    const config = inventory.hosts[name]!;
    const host = releases.use(openHost(name, config, inventory.folder));
    return prepareEndpoint(host, { ...config, dataInterface: config.dataInterface! }, opening.signal);
  };
  const ends: Ends = await Promise.all([prepare(link.between![0]), prepare(link.between![1])]);
  const launcher = chooseLauncher(ends, link.mpi);
  const emulator = undefined;
  const record = await surveyLink({ link: link.name, driver: link.emulator.driver, ends, emulator, lanes: 1 }, opening);
  const { baseRttMs } = record;
  return {
    links: [record],
    lanes: [liveLane({ link: link.name, ends, launcher, emulator, baseRttMs, sleepingRanks: false })],
  };
}
