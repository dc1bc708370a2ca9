import type { Attempt } from "../records/attempt.ts";
import { type Cell, makeCell } from "../records/cell.ts";
import type { LinkRecord } from "../records/link-record.ts";
import type { Manifest } from "../records/manifest.ts";
import type { Reading } from "../records/reading.ts";
import { MPIWAN_VERSION } from "../records/shipped.ts";
import type { SitePairWorkload } from "../records/site-pair.ts";
import { openRun } from "../store/write-run.ts";
import type { Probed } from "./probe-pair.ts";

export interface ProbeRecords {
  readonly link: LinkRecord;
  readonly cell: Cell;
  readonly attempt: Attempt;
}

/** A probe as a run of one cell, on a link with no emulator. */
export function probeRecords(
  workload: SitePairWorkload,
  { ends, transport, trace }: Probed,
  startedAt: Date,
): ProbeRecords {
  const hosts = ends.map(({ facts }) => facts);
  const name = hosts.map((host) => host.name).join(" to ");
  const cell = makeCell({ workload, replicate: 1 }, 1);
  const reading: Reading = {
    rttSamplesMs: [trace.timings.percentilesMs[0]!],
    baseRttMs: 0,
    tcpMetrics: hosts.every(({ tcp }) => tcp["tcp_no_metrics_save"] === "1") ? "disabled" : "kept",
    settingsChanged: false,
    emulatorCounters: {},
  };
  return {
    cell,
    link: {
      link: name,
      openedAt: startedAt.toISOString(),
      mpiwanVersion: MPIWAN_VERSION,
      nodeVersion: process.version,
      emulator: { driver: "none", facts: {} },
      hosts,
      lanes: 1,
      baseRttMs: 0,
      lossChecks: [],
    },
    attempt: {
      cell: cell.id,
      attempt: 1,
      link: name,
      startedAt: startedAt.toISOString(),
      wallSeconds: (Date.now() - startedAt.getTime()) / 1000,
      observation: { kind: "site-pair", transport, trace, reading },
      verdict: { valid: true, faults: [] },
    },
  };
}

export async function storeProbe(folder: string, { link, cell, attempt }: ProbeRecords): Promise<void> {
  using store = await openRun(folder, { name: `estimate ${link.link}`, origin: "measured", cells: [cell] });
  store.record({ type: "link-opened", record: link });
  store.record({ type: "attempt-finished", attempt, progress: { total: 1, valid: 1, invalid: 0, secondsLeft: 0 } });
}

/** Whether a run is one that `estimate` stored, and not a campaign's. */
export const isStoredProbe = ({ campaign, cells }: Manifest): boolean =>
  !campaign && cells.length === 1 && cells[0]!.workload.kind === "site-pair";
