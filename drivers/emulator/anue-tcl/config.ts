import { z } from "zod";
import { bothWays, waitsShape } from "../config-parts.ts";

const tcl = (script: string) => z.string().min(1).default(script);
const randomDrop = (law: string) => tcl(`set_profile_drop -enable true -distribution ${law} -prob $percent`);

export const anueTclSchema = z.strictObject({
  driver: z.literal("anue-tcl"),
  /** The inventory's host that has the vendor's package; by default, this machine. */
  host: z.string().optional(),
  address: z.string().regex(/^\w[\w.:-]*$/, "the emulator's host name or IP address"),
  lines: bothWays(z.int().min(0).max(64)).default([1, 2]),
  profile: z.int().min(0).max(1024).default(1),
  shell: z.string().regex(/^[^-]/, "a program's name or path").default("jtclsh"),
  /** Few of these have been seen in public, so each can be replaced. */
  commands: z
    .strictObject({
      delay: tcl("set_profile_delay -delay $delayUs -unit us"),
      noLoss: tcl("set_profile_drop -enable false"),
      periodic: tcl("set_profile_drop -enable true -distribution periodic -select_cnt 1 -interval $interval"),
      uniform: randomDrop("uniform"),
      poisson: randomDrop("poisson"),
      gaussian: randomDrop("gaussian"),
      /** Its result is the line's settings. No public sample shows one. */
      show: z.string().min(1).optional(),
    })
    .prefault({}),
  ...waitsShape(2, 30),
});
export type AnueTclConfig = Readonly<z.infer<typeof anueTclSchema>>;
