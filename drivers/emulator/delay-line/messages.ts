import type { Loss } from "../condition.ts";
import type { Counters, Delay } from "../emulator.ts";

export interface LineSettings {
  readonly delay: Delay;
  readonly loss: Loss | null;
}

/** One JSON line to the delay line. It changes the settings that it holds, and is answered by one `LineState`. */
export interface LineRequest extends Partial<LineSettings> {
  readonly link: number;
}

export interface LineState {
  readonly settings: LineSettings;
  readonly counters: Counters;
}

/** The TAP device of one end of one link. */
export const tapName = (link: number, end: 0 | 1): string => `tap${link}${"ab"[end]}`;
