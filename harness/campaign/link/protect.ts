import type { Loss } from "../../../drivers/emulator/condition.ts";
import type { Device, Finding } from "../../../drivers/emulator/device.ts";
import { EmulatorFault, type Delay, type Emulator } from "../../../drivers/emulator/emulator.ts";
import type { UndoRecords } from "./undo-record.ts";

/** Disposing of it puts the device back as it was found. */
export interface ProtectedEmulator extends Emulator, AsyncDisposable {
  findings(): Promise<Finding[]>;
}

/** The setting in force, and those that may have reached the device since. */
const REMEMBERED = 4;

/** Undoes what killed runs left on a device whose locks we hold. Returns a sentence or two for each record. */
export async function repairLeftovers(device: Device, driver: string, records: UndoRecords): Promise<string[]> {
  const reports: string[] = [];
  for (const { file, leftover } of records.pending()) {
    if (leftover) {
      const notes = await device.repair(leftover);
      reports.push([`Undid what ${leftover.user}'s run left on ${driver} at ${leftover.since}.`, ...notes].join(" "));
    } else {
      reports.push(`Ignored ${file}, which is not a valid undo record.`);
    }
    records.dismiss(file);
  }
  return reports;
}

/** Writes each change down before it is made, so that it can be undone even after a SIGKILL. */
export function protect(device: Device, link: string, records: UndoRecords): ProtectedEmulator {
  let found: { readonly settings: unknown } | undefined;
  let file: string | undefined;
  let closing: Promise<void> | undefined;
  const delays: Delay[] = [];
  const losses: (Loss | null)[] = [];

  async function noted<T>(history: T[], setting: T, change: () => Promise<void>): Promise<void> {
    found ??= { settings: await device.snapshot() };
    if (closing) throw new EmulatorFault(`Link ${link} is closed.`);
    if (JSON.stringify(history.at(-1)) !== JSON.stringify(setting)) {
      if (history.push(setting) > REMEMBERED) history.shift();
      try {
        file = records.write({ found: device.saved?.(found.settings), delays, losses }, file);
      } catch (error) {
        throw new EmulatorFault(`Can't write the undo record of link ${link}: ${(error as Error).message}`);
      }
    }
    await change();
    history.splice(0, history.length - 1);
  }

  async function putBack(): Promise<void> {
    try {
      if (!found || !file) return;
      await device.restore(found.settings);
      records.dismiss(file);
    } catch (error) {
      const advice = `Once it answers again, \`mpiwan reset --link ${link}\` or the next run restores it.`;
      throw new Error(`Link ${link} may still be impaired. ${advice}\n${(error as Error).message}`);
    } finally {
      await device.close();
    }
  }
  const close = (): Promise<void> => (closing ??= putBack());

  return {
    describe: () => device.describe(),
    snapshot: () => device.snapshot(),
    restore: (settings) => device.restore(settings),
    counters: () => device.counters(),
    findings: () => device.findings(),
    appliedLossPercent: (percent) => device.appliedLossPercent?.(percent) ?? percent,
    setDelay: (delay) => noted(delays, delay, () => device.setDelay(delay)),
    setLoss: (loss) => noted(losses, loss ?? null, () => device.setLoss(loss)),
    close,
    [Symbol.asyncDispose]: close,
  };
}
