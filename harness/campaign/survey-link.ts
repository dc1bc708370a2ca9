import type { Emulator } from "../../drivers/emulator/emulator.ts";
import type { Ends } from "../../drivers/mpi/endpoint.ts";
import { pingPath } from "../../drivers/mpi/packet-train.ts";
import type { Cell } from "../records/cell.ts";
import type { LinkRecord } from "../records/link-record.ts";
import { MPIWAN_VERSION } from "../records/shipped.ts";
import { checkLoss } from "./check-loss.ts";

const BASE_PINGS = 20;

/** What every link's opening is given. */
export interface Opening {
  /** The cells that are still to be measured. */
  readonly cells: readonly Cell[];
  /** What the run's links were when it last had them, if this is a resume. */
  readonly earlier: readonly LinkRecord[];
  readonly notice: (message: string) => void;
  readonly signal: AbortSignal;
}

export interface Surveyed {
  readonly link: string;
  readonly driver: string;
  readonly fallbackFor?: string | undefined;
  readonly ends: Ends;
  readonly emulator: Emulator | undefined;
  readonly lanes: number;
}

/** Clears the emulator, measures the path's own RTT and checks the loss settings, for the run's manifest. */
export async function surveyLink(surveyed: Surveyed, { cells, signal }: Opening): Promise<LinkRecord> {
  const { link, driver, fallbackFor, ends, emulator, lanes } = surveyed;
  await emulator?.setLoss(undefined);
  await emulator?.setDelay({ addedRttMs: 0 });
  // A real WAN needs no correction, and may be closed to UDP.
  const pings = emulator ? await pingPath(ends, BASE_PINGS, signal) : [{ rttMs: 0 }];
  return {
    link,
    openedAt: new Date().toISOString(),
    mpiwanVersion: MPIWAN_VERSION,
    nodeVersion: process.version,
    emulator: { driver, fallbackFor, facts: (await emulator?.describe()) ?? {} },
    hosts: ends.map(({ facts }) => facts),
    lanes,
    baseRttMs: Number(Math.min(...pings.map(({ rttMs }) => rttMs)).toFixed(3)),
    lossChecks: emulator ? await checkLoss(ends, emulator, cells, signal) : [],
  };
}
