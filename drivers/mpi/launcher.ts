import type { Host, HostProcess } from "../host/host.ts";
import type { Ends } from "./endpoint.ts";

export interface Launch {
  readonly ends: Ends;
  /** This many ranks go on each host, the first host's ranks first. */
  readonly pairs: number;
  /** The command of each host's ranks. */
  readonly commands: readonly [readonly string[], readonly string[]];
  /** Starts a process that the job owns from then on. */
  readonly spawn: (host: Host, command: readonly string[]) => Promise<HostProcess>;
}

/** Starts the ranks, with their data on the data interfaces and nowhere else. */
export type Launcher = (launch: Launch) => Promise<void>;
