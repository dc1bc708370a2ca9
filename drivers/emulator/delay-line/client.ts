import { EmulatorFault, type Emulator } from "../emulator.ts";
import type { LineRequest, LineSettings, LineState } from "./messages.ts";

const ANSWER_MS = 30_000;

/** The harness's end of the delay line's standard input and output. Answers come in the order of the requests. */
export class DelayLineClient {
  private readonly waiting: { resolve(state: LineState): void; reject(error: Error): void }[] = [];
  private fault: EmulatorFault | undefined;

  constructor(private readonly send: (line: string) => void) {}

  onLine(line: string): void {
    this.waiting.shift()?.resolve(JSON.parse(line) as LineState);
  }

  onEnd(reason: string): void {
    this.fault = new EmulatorFault(reason);
    for (const request of this.waiting.splice(0)) request.reject(this.fault);
  }

  private request(request: LineRequest): Promise<LineState> {
    if (this.fault) return Promise.reject(this.fault);
    this.send(`${JSON.stringify(request)}\n`);
    const timer = setTimeout(() => this.onEnd("The delay line has stopped answering."), ANSWER_MS);
    return new Promise<LineState>((resolve, reject) => this.waiting.push({ resolve, reject })).finally(() =>
      clearTimeout(timer),
    );
  }

  emulator(link: number): Emulator<LineSettings> {
    const change = async (settings: Partial<LineSettings>): Promise<void> => {
      await this.request({ link, ...settings });
    };
    return {
      describe: async () => ({ kind: "software", device: "mpiwan's delay line between TAP devices" }),
      snapshot: async () => (await this.request({ link })).settings,
      counters: async () => (await this.request({ link })).counters,
      restore: change,
      setDelay: (delay) => change({ delay }),
      setLoss: (loss) => change({ loss: loss ?? null }),
      close: async () => {},
    };
  }
}
