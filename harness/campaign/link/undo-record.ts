import { createHash, randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { conditionSchema } from "../../../drivers/emulator/condition.ts";
import type { Leftover } from "../../../drivers/emulator/device.ts";
import { sharedFolder } from "../../locks/state-folder.ts";
import { userName } from "../../locks/user-name.ts";

const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = fs.constants;
const MOST_BYTES = 65_536;

/** Settings only. Which device to reach, and how, always comes from the reader's own inventory. */
const recordSchema = z.object({
  format: z.literal("mpiwan-undo"),
  version: z.literal(1),
  device: z.string(),
  user: z.string().max(64),
  since: z.iso.datetime(),
  found: z.unknown().optional(),
  delays: z.array(z.object({ addedRttMs: z.number() })).max(8),
  losses: z.array(conditionSchema.shape.loss.nullable()).max(8),
});

export interface FoundRecord {
  readonly file: string;
  /** Undefined if the file is no valid record for this device. */
  readonly leftover: (Leftover & { readonly user: string; readonly since: string }) | undefined;
}

/** Our own first, so that no other can pre-empt them; then the newest. */
const precedence = ({ leftover }: FoundRecord): string => `${leftover?.trusted ? 1 : 0} ${leftover?.since}`;

const isOurs = ({ uid }: fs.Stats): boolean => uid === 0 || uid === (process.getuid?.() ?? uid);

/**
 * One device's undo records. Each run writes a file of its own, which others can read but neither change nor remove,
 * so a file's owner is its author. Whoever repairs another user's leaves a mark of their own beside it.
 */
export class UndoRecords {
  private readonly folder: string;
  private readonly prefix: string;
  private readonly mark = `.done-${process.getuid?.() ?? 0}`;

  /** `device` is the same in every user's inventory. */
  constructor(
    stateDir: string,
    private readonly device: string,
  ) {
    this.folder = sharedFolder(stateDir, "undo");
    this.prefix = `${createHash("sha256").update(device).digest("hex").slice(0, 16)}-`;
  }

  private newFile = (ending: string): string =>
    join(this.folder, `${this.prefix}${randomBytes(8).toString("hex")}${ending}`);

  /** The records that nobody whom we trust has dealt with, in the order to repair them. */
  pending(): FoundRecord[] {
    const files = fs.readdirSync(this.folder).filter((name) => name.startsWith(this.prefix) && name.endsWith(".json"));
    return files
      .map((name) => join(this.folder, name))
      .filter((file) => !this.isMarked(file))
      .map((file) => ({ file, leftover: this.read(file) }))
      .sort((a, b) => precedence(b).localeCompare(precedence(a)));
  }

  private isMarked(file: string): boolean {
    const stats = fs.lstatSync(file + this.mark, { throwIfNoEntry: false });
    return stats !== undefined && isOurs(stats);
  }

  private read(file: string): FoundRecord["leftover"] {
    let descriptor: number | undefined;
    try {
      descriptor = fs.openSync(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
      const stats = fs.fstatSync(descriptor);
      if (!stats.isFile() || stats.size > MOST_BYTES) return undefined;
      const { device, found, ...record } = recordSchema.parse(JSON.parse(fs.readFileSync(descriptor, "utf8")));
      const trusted = isOurs(stats) && stats.nlink === 1 && !(stats.mode & 0o022);
      return device === this.device ? { ...record, found, trusted } : undefined;
    } catch {
      return undefined;
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  }

  /** Returns once the record is on disk, whole. `file` is what an earlier call returned, to replace that record. */
  write(content: Omit<Leftover, "trusted">, file = this.newFile(".json")): string {
    const { device } = this;
    const record = {
      format: "mpiwan-undo",
      version: 1,
      device,
      user: userName(),
      since: new Date(),
      ...content,
    };
    const draft = this.newFile(".draft");
    try {
      fs.writeFileSync(draft, JSON.stringify(record), { flag: "wx", mode: 0o644, flush: true });
      // Whatever the umask, the next user must be able to read it.
      fs.chmodSync(draft, 0o644);
      fs.renameSync(draft, file);
      return file;
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }

  dismiss(file: string): void {
    try {
      fs.unlinkSync(file);
    } catch {
      // If someone has taken the mark's name, the record is only looked at again.
      if (!fs.lstatSync(file + this.mark, { throwIfNoEntry: false }))
        fs.writeFileSync(file + this.mark, "", { flag: "wx" });
    }
  }
}
