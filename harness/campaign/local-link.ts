import { CONTROL_INTERFACE, DATA_INTERFACE } from "../../drivers/local-testbed/layout.ts";
import { startLocalTestbed } from "../../drivers/local-testbed/local-testbed.ts";
import { prepareEndpoint, type Ends } from "../../drivers/mpi/endpoint.ts";
import { chooseLauncher } from "../../drivers/mpi/launchers.ts";
import { InputError } from "../records/input-error.ts";
import { admitByCpu } from "./admission.ts";
import { liveLane } from "./live-lane.ts";
import type { PlannedLink } from "./plan.ts";
import type { Releases } from "./releases.ts";
import { surveyLink, type Opening } from "./survey-link.ts";
import type { Testbed } from "./testbed.ts";

const NETWORK = { dataInterface: DATA_INTERFACE, controlInterface: CONTROL_INTERFACE };

/** Starts the local testbed, with a pair of hosts for each lane. */
export async function openLocalLink(
  { name, lanes, mpi }: PlannedLink,
  mtu: number,
  opening: Opening,
  releases: Releases,
): Promise<Pick<Testbed, "links" | "lanes">> {
  const earlier = opening.earlier.find(({ link, emulator }) => link === name && emulator.driver !== "local");
  if (earlier) {
    throw new InputError(
      `This run measured link ${name} with ${earlier.emulator.driver}, and a link never changes emulator within a run. Start another with --out.`,
    );
  }
  const { pairs } = releases.use(await startLocalTestbed(Math.min(lanes, opening.cells.length), mtu));
  // The pairs share one file system and one delay line, so what holds for the first holds for all.
  const { hosts, emulator } = pairs[0]!;
  const network = { ...NETWORK, launcher: mpi.launcher };
  const first = await prepareEndpoint(hosts[0], network, opening.signal);
  const ends: Ends = [first, await prepareEndpoint(hosts[1], network, opening.signal)];
  const launcher = chooseLauncher(ends, mpi);
  // Spinning ranks would disturb each other, and only Open MPI's are known to sleep on many lanes.
  const usable = first.facts.mpi.startsWith("Open MPI") ? pairs : pairs.slice(0, 1);
  const record = await surveyLink({ link: name, driver: "local", ends, emulator, lanes: usable.length }, opening);
  const admit = admitByCpu();
  return {
    links: [record],
    lanes: usable.map((pair) => ({
      ...liveLane({
        link: name,
        ends: [
          { ...ends[0], host: pair.hosts[0] },
          { ...ends[1], host: pair.hosts[1] },
        ],
        launcher,
        emulator: pair.emulator,
        baseRttMs: record.baseRttMs,
        sleepingRanks: true,
      }),
      admit,
    })),
  };
}
