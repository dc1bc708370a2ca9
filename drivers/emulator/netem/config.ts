import { z } from "zod";
import { bothWays } from "../config-parts.ts";

export const netemSchema = z
  .strictObject({
    driver: z.literal("netem"),
    /** A middle box among the inventory's hosts. Without one, each end impairs what it receives. */
    host: z.string().optional(),
    /** The middle box's interfaces towards the link's first and second hosts. */
    interfaces: bothWays(z.string().regex(/^\w[\w.-]{0,14}$/, "a network interface's name, such as eth2")).optional(),
    /** Where the shipped script is installed, for accounts other than root. */
    script: z.string().regex(/^\//, "an absolute path").default("/usr/local/sbin/mpiwan-netem"),
    /** A host clears itself when it has heard nothing from the harness for this long. */
    silenceSeconds: z.int().min(2).max(600).default(30),
  })
  .superRefine(({ host, interfaces }, context) => {
    if (host && !interfaces) {
      context.addIssue({ code: "custom", path: ["interfaces"], message: "the middle box's two, such as [eth1, eth2]" });
    } else if (interfaces && !host) {
      context.addIssue({ code: "custom", path: ["host"], message: "the middle box that has these interfaces" });
    }
  });
export type NetemConfig = Readonly<z.infer<typeof netemSchema>>;
