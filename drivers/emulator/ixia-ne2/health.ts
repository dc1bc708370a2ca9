import type { Finding } from "../device.ts";
import { flatten } from "../flatten.ts";
import { PARTS, type Port } from "./port.ts";

/** These change the timing or the number of packets. Any other that is on earns a warning. */
const SPOILERS = /shaper|policer|reorder|duplication|corrupt|modif|error|drop|delay|accumulate|fragment/i;

/** Whatever else on a port would take packets from its default profile, or change them. */
export function interference(number: number, { defaultProfile, profiles, policer }: Port): Finding[] {
  const fix = "Switch it off in the emulator's own interface, or use other ports.";
  const named = profiles
    .filter((profile) => profile["enabled"] === true)
    .map((profile): Finding => {
      const message = `Port ${number} has the profile ${JSON.stringify(profile["tag"])} on, which can take the link's traffic.`;
      return { severity: "fault", message, fix };
    });
  const others = Object.entries({ ...defaultProfile, "port policer": policer })
    .filter(([name]) => !(PARTS as readonly string[]).includes(name))
    .filter(([, settings]) => new Map(flatten(settings)).get("enabled") === true)
    .map(([name]): Finding => {
      return { severity: SPOILERS.test(name) ? "fault" : "warning", message: `Port ${number} has ${name} on.`, fix };
    });
  return [...named, ...others];
}

export function alarms(number: number, answer: unknown, ignored: readonly string[]): Finding[] {
  return flatten(answer).flatMap(([path, leaf]): Finding[] => {
    const [name, colour] = [path.slice(path.indexOf(".") + 1), String(leaf).toLowerCase()];
    if (colour === "green" || ignored.includes(name)) return [];
    return [
      {
        severity: colour === "red" ? "fault" : "warning",
        message: `Port ${number}'s alarm ${name} is ${colour}.`,
        fix: "Check the port's cable and transceiver, or list the alarm under ignoreAlarms.",
      },
    ];
  });
}
