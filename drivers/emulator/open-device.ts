import type { Device, DeviceContext } from "./device.ts";
import type { DeviceConfig } from "./drivers.ts";

/** Loads a driver and reaches its device. Throws `EmulatorUnreachable` if there is no answer. */
export async function openDevice(config: DeviceConfig, context: DeviceContext): Promise<Device> {
  switch (config.driver) {
    case "ixia-ne2":
      return (await import("./ixia-ne2/driver.ts")).openIxiaNe2(config, context);
    case "anue-tcl":
      return (await import("./anue-tcl/driver.ts")).openAnueTcl(config, context);
    case "netem":
      return (await import("./netem/driver.ts")).openNetem(config, context);
    case "command":
      return (await import("./command/driver.ts")).openCommand(config, context);
  }
}
