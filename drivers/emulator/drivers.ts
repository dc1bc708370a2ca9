import { z } from "zod";
import type { Condition } from "./condition.ts";

/** An inventory's `emulator` entry. Schemas live apart from their drivers, so that reading one loads no driver. */
export const emulatorSchema = z.discriminatedUnion("driver", [
  z.strictObject({ driver: z.literal("local"), mtu: z.int().min(1280).max(9000).default(1500) }),
  z.strictObject({ driver: z.literal("none") }),
]);
export type EmulatorConfig = Readonly<z.infer<typeof emulatorSchema>>;

/** Why the driver can't put this condition on a link, if it can't. */
export function unsupported(config: EmulatorConfig, condition: Condition | undefined): string | undefined {
  if (config.driver === "none" && condition) return "it has no emulator: leave rttMs and the loss keys out";
  return undefined;
}

/** The names under which the driver's ports are locked and booked. */
export const emulatorResources = (_config: EmulatorConfig): string[] => [];
