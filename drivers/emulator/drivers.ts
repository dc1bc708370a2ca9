import { z } from "zod";
import { anueTclSchema } from "./anue-tcl/config.ts";
import { commandSchema } from "./command/config.ts";
import type { Condition } from "./condition.ts";
import { dropInterval, roundedLossPercent } from "./drop-interval.ts";
import { featuresOf, HARDWARE_FEATURES } from "./features.ts";
import { ixiaNe2Schema } from "./ixia-ne2/config.ts";
import { netemSchema } from "./netem/config.ts";

/** How far a whole interval may take a loss rate from the one asked for. Every rate up to 25 % is within it. */
const MOST_ROUNDING = 0.12;

/** An inventory's `emulator` entry. Schemas live apart from their drivers, so that reading one loads no driver. */
export const emulatorSchema = z.discriminatedUnion("driver", [
  z.strictObject({ driver: z.literal("local"), mtu: z.int().min(1280).max(9000).default(1500) }),
  z.strictObject({ driver: z.literal("none") }),
  ixiaNe2Schema,
  anueTclSchema,
  netemSchema,
  commandSchema,
]);
export type EmulatorConfig = Readonly<z.infer<typeof emulatorSchema>>;
/** An emulator that outlives the harness. */
export type DeviceConfig = Exclude<EmulatorConfig, { driver: "local" | "none" }>;

export const isDevice = (config: EmulatorConfig | undefined): config is DeviceConfig =>
  config !== undefined && config.driver !== "local" && config.driver !== "none";

function beyondHardware(condition: Condition): string | undefined {
  const lacking = featuresOf(condition).find((feature) => !HARDWARE_FEATURES.includes(feature));
  if (lacking) return `${lacking} needs a software link, such as netem or local`;
  const { percent } = condition.loss;
  if (Math.abs(roundedLossPercent(percent) - percent) <= MOST_ROUNDING * percent) return undefined;
  return `it drops 1 packet in a whole number, and 1 in ${dropInterval(percent)} is too far from ${percent} %`;
}

/** Why the driver can't put this condition on a link, if it can't. */
export function unsupported(config: EmulatorConfig, condition: Condition | undefined): string | undefined {
  if (!condition) return undefined;
  switch (config.driver) {
    case "none":
      return "it has no emulator: leave rttMs and the loss keys out";
    case "ixia-ne2":
    case "anue-tcl":
      return beyondHardware(condition);
    case "command": {
      const lacking = featuresOf(condition).find((feature) => !config.supports.includes(feature));
      return lacking && `its \`supports\` list lacks ${lacking}; add that if the set command can do it`;
    }
    case "local":
    case "netem":
      return undefined;
  }
}

/** The names under which the driver's ports are locked and booked. `machine` gives that of an inventory's host. */
export function emulatorResources(config: EmulatorConfig, machine: (host: string) => string): string[] {
  switch (config.driver) {
    case "ixia-ne2":
      return config.ports.map((port) => `emulator ${new URL(config.url).hostname} port ${port}`);
    case "anue-tcl":
      return config.lines.map((line) => `emulator ${config.address.toLowerCase()} line ${line}`);
    case "netem":
      return config.host ? [machine(config.host)] : [];
    case "command":
      return config.device ? [`emulator ${config.device.toLowerCase()}`] : [];
    case "local":
    case "none":
      return [];
  }
}
