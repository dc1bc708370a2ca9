import type { Loss } from "./condition.ts";

/** The part of a condition that stays on for a whole cell. */
export interface Delay {
  /** The requested RTT less the path's own; half goes on each direction. */
  readonly addedRttMs: number;
  readonly rateMbps?: number | undefined;
  readonly jitterMs?: number | undefined;
}

/** Running totals by name; the harness records how much each grew during a cell. */
export type Counters = Readonly<Record<string, number>>;

/** `Settings` is plain data, read from the device. Two snapshots differ only if a setting changed. */
export interface Emulator<Settings = unknown> {
  /** What the device is, for a run's provenance. Never a secret. */
  describe(): Promise<Readonly<Record<string, string>>>;
  snapshot(): Promise<Settings>;
  /** Takes the snapshot from before the first change. */
  restore(settings: Settings): Promise<void>;
  /** Each setter returns once the setting is in force. */
  setDelay(delay: Delay): Promise<void>;
  /** Starts the loss schedule afresh, or switches loss off. */
  setLoss(loss: Loss | undefined): Promise<void>;
  /** The rate that a device really sets for this one, if it has to round. */
  appliedLossPercent?(percent: number): number;
  /** A software emulator that can tell reports `packets`, and the `latePackets` that left over 1 ms late. */
  counters(): Promise<Counters>;
  close(): Promise<void>;
}

/** The emulator can't go on, so no later cell could be measured either. */
export class EmulatorFault extends Error {
  override readonly name: string = "EmulatorFault";
}

/** The emulator gave no answer when it was opened. Only this lets a link's fallback take over. */
export class EmulatorUnreachable extends EmulatorFault {
  override readonly name = "EmulatorUnreachable";
}
