import { z } from "zod";

/** How an inventory's host is reached. */
export const hostAccessShape = {
  /** Anything that `ssh` accepts as a destination. */
  ssh: z.string().regex(/^[^-\s]\S*$/, "a destination such as user@host, not starting with a dash"),
  /** A file to use in place of ~/.ssh/config. */
  sshConfig: z.string().optional(),
  /** A shell line run before every command, such as `module load openmpi`. */
  setup: z.string().optional(),
};
export type HostAccess = Readonly<z.infer<z.ZodObject<typeof hostAccessShape>>>;
