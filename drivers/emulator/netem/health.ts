import type { Finding } from "../device.ts";

/** Puts one line of the script's `check` into words. */
export function finding(site: string, line: string): Finding {
  const [kind, what] = line.split(" ");
  if (kind === "has") {
    const fix = "Remove it with `tc qdisc del`, or use another interface.";
    return { severity: "fault", message: `${site} already has a queue of the kind ${what}.`, fix };
  }
  if (kind === "fixed") {
    const message = `${site} can't switch ${what} off, so one drop may lose several packets.`;
    return { severity: "warning", message, fix: "Use another network card, or a middle box." };
  }
  // Only warnings, since a campaign with no delay needs no netem, and one with no loss needs no nftables.
  return {
    severity: "warning",
    message: `${site}: the kernel has no ${what}, so it can't ${what === "netem" ? "delay" : "drop"} packets.`,
    fix: "Install the kernel's extra modules (Red Hat: kernel-modules-extra; Ubuntu: linux-modules-extra).",
  };
}
