import { z } from "zod";
import { secretNameSchema } from "../../host/secret.ts";
import { waitsShape } from "../config-parts.ts";
import { FEATURES, HARDWARE_FEATURES } from "../features.ts";

/** Run by `sh` on this machine, in the inventory's folder. */
const shellLine = z.string().min(1);

export const commandSchema = z.strictObject({
  driver: z.literal("command"),
  set: shellLine,
  clear: shellLine,
  /** Prints the emulator's settings, the same each time unless one has changed. */
  show: shellLine.optional(),
  /** A name for the emulator, to lock it against links between other hosts. */
  device: z.string().min(1).max(64).optional(),
  /** Nothing measures a rate or jitter, so a command is not taken to set them unless it says so. */
  supports: z.array(z.enum(FEATURES)).default([...HARDWARE_FEATURES]),
  /** Variables whose values are kept out of whatever the commands print, besides those named like a secret. */
  secretsEnv: z.array(secretNameSchema).default([]),
  ...waitsShape(0, 60),
});
export type CommandConfig = Readonly<z.infer<typeof commandSchema>>;
