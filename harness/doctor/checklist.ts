import type { Finding } from "../../drivers/emulator/device.ts";

export interface Check {
  /** A host, an emulator, a switch or the link. */
  readonly subject: string;
  readonly topic: string;
  /** A fault stops or spoils a campaign; a warning changes what its numbers mean. */
  readonly status: "ok" | Finding["severity"];
  readonly message: string;
  /** Left out where the message itself says what to do. */
  readonly fix?: string;
}

/** Collects what the doctor finds. One fault does not hide the next. */
export class Checklist {
  readonly checks: Check[] = [];

  constructor(
    readonly signal: AbortSignal,
    private readonly onCheck: (check: Check) => void = () => {},
  ) {}

  get healthy(): boolean {
    return this.checks.every(({ status }) => status !== "fault");
  }

  /** Records each finding, or that all is well if there is none. */
  note(subject: string, topic: string, allIsWell: string, findings: readonly (Finding | false)[] = []): void {
    const found = findings.filter((finding) => finding !== false);
    if (found.length === 0) this.add({ subject, topic, status: "ok", message: allIsWell });
    for (const { severity, message, fix } of found) this.add({ subject, topic, status: severity, message, fix });
  }

  /** What `work` returns. If it throws, that is a fault and the result is undefined. */
  async attempt<T>(subject: string, topic: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.signal.throwIfAborted();
      const { message } = error as Error;
      const prefix = message.startsWith(`${subject}: `) ? subject.length + 2 : 0;
      this.add({ subject, topic, status: "fault", message: message.slice(prefix) });
      return undefined;
    }
  }

  private add(check: Check): void {
    this.checks.push(check);
    this.onCheck(check);
  }
}

export const fault = (message: string, fix: string): Finding => ({ severity: "fault", message, fix });
export const warning = (message: string, fix: string): Finding => ({ severity: "warning", message, fix });
