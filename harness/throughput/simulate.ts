import { accessSync, constants, existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { randomScenario } from "../../drivers/ns2/scenario.ts";
import type { SimulatedSession } from "../../drivers/ns2/session.ts";
import { simulateScenario } from "../../drivers/ns2/simulate.ts";
import { InputError } from "../records/input-error.ts";
import { MPIWAN_VERSION } from "../records/shipped.ts";
import { TABLE_LIMITS } from "../tables/read-table.ts";
import { writeTextFile } from "../tables/text-file.ts";
import { writeCsv } from "../tables/write-csv.ts";
import { inSeries } from "./series.ts";

export interface SimulateOptions {
  readonly sessions: number;
  /** Tables of different seeds share no topology. */
  readonly seed: number;
  /** A .csv or .csv.gz file. */
  readonly out: string;
  /** Simulators at once; all cores by default. The table does not depend on it. */
  readonly jobs?: number | undefined;
  readonly signal?: AbortSignal;
  readonly onProgress?: (sessions: number) => void;
}

export interface Simulation {
  readonly out: string;
  readonly sessions: number;
  readonly topologies: number;
  /** Topologies that an interrupted call had already simulated. */
  readonly resumed: number;
}

const MOST_SESSIONS = TABLE_LIMITS.rows / 2;

function journalBeside(out: string, seed: number): string {
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${out}: expected the name of a table, such as sessions.csv, got a folder.`);
  }
  const journal = `${out}.seed-${seed}.partial`;
  try {
    mkdirSync(dirname(out), { recursive: true });
    accessSync(dirname(out), constants.W_OK);
  } catch (error) {
    throw new InputError(`${out}: can't write there: ${(error as Error).message}`);
  }
  return journal;
}

/** El Khayat et al.'s database, from ns-2. Each finished topology is kept beside `out`, so the same call resumes. */
export async function simulateSessions(options: SimulateOptions): Promise<Simulation> {
  const { sessions, seed, out, jobs, signal, onProgress } = options;
  if (!Number.isInteger(sessions) || sessions < 1 || sessions > MOST_SESSIONS) {
    throw new InputError(`sessions must be a whole number from 1 to ${MOST_SESSIONS}, got ${sessions}.`);
  }
  const journal = journalBeside(out, seed);
  let [found, resumed] = [0, 0];

  async function sessionsOf(index: number, stop: AbortSignal): Promise<SimulatedSession[]> {
    const file = join(journal, `${MPIWAN_VERSION}-${index}.json`);
    if (existsSync(file)) {
      resumed++;
      return JSON.parse(readFileSync(file, "utf8")) as SimulatedSession[];
    }
    const simulated = await simulateScenario(randomScenario(seed, index), stop);
    mkdirSync(journal, { recursive: true });
    writeTextFile(file, JSON.stringify(simulated));
    return simulated;
  }

  const byTopology = await inSeries({ jobs, signal, wanted: () => found < sessions }, async (index, stop) => {
    const simulated = await sessionsOf(index, stop);
    found += simulated.length;
    onProgress?.(Math.min(found, sessions));
    return simulated;
  });

  const kept = byTopology
    .flatMap((simulated, index) => simulated.map((session) => ({ session, topology: `s${seed}t${index}` })))
    .slice(0, sessions);
  writeCsv(out, {
    columns: [...Object.keys(kept[0]!.session), "congestion_control", "topology"],
    rows: kept.map(({ session, topology }) => [
      ...Object.values(session).map((value: number) => Number(value.toPrecision(5))),
      "newreno",
      topology,
    ]),
  });
  rmSync(journal, { recursive: true });
  return { out, sessions, topologies: new Set(kept.map(({ topology }) => topology)).size, resumed };
}
