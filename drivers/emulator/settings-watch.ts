import { EmulatorFault } from "./emulator.ts";
import { flatten } from "./flatten.ts";

const SHOWN = 3;

const show = (leaf: unknown): string => JSON.stringify(leaf)?.slice(0, 120) ?? "nothing";

/** Reads a device before and after each of our changes, so that anyone else's is noticed whenever it comes. */
export class SettingsWatch<Settings> {
  private expected: Settings | undefined;

  constructor(
    private readonly device: string,
    private readonly read: () => Promise<Settings>,
  ) {}

  /** The present settings, which must be as we left them. */
  async check(): Promise<Settings> {
    const present = await this.read();
    if (this.expected !== undefined) this.compare(this.expected, present);
    return (this.expected = present);
  }

  /** Returns the settings after `apply`. Those whose paths are not `ours` must have stayed as they were. */
  async change(apply: () => Promise<unknown>, ours = /^/): Promise<Settings> {
    const before = this.expected;
    // A change that fails may have been made all the same.
    this.forget();
    await apply();
    const after = await this.check();
    if (before !== undefined) this.compare(before, after, ours);
    return after;
  }

  forget(): void {
    this.expected = undefined;
  }

  private compare(before: Settings, after: Settings, ours?: RegExp): void {
    const [was, is] = [new Map(flatten(before)), new Map(flatten(after))];
    const changes = [...new Set([...was.keys(), ...is.keys()])]
      .filter((path) => was.get(path) !== is.get(path) && !ours?.test(path))
      .map((path) => `${path} went from ${show(was.get(path))} to ${show(is.get(path))}`);
    if (changes.length === 0) return;
    throw new EmulatorFault(
      `Someone else changed the settings of ${this.device}, so the run has stopped: ${changes.slice(0, SHOWN).join("; ")}.`,
    );
  }
}
