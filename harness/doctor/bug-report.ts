import { writeFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { redact } from "../../drivers/emulator/redact.ts";
import type { Inventory } from "../inventory/inventory.ts";
import { MPIWAN_VERSION } from "../records/shipped.ts";

/** Every text in a nested value, with its key. */
const textsOf = (value: unknown, key = ""): (readonly [string, string])[] =>
  typeof value === "string"
    ? [[key, value]]
    : Object.entries(value ?? {}).flatMap(([inner, item]) => textsOf(item, Array.isArray(value) ? key : inner));

/** Takes out the inventory's secrets, and what names the site: its addresses, its accounts and the home folder. */
export function anonymiser({ hosts, links }: Inventory): (text: string) => string {
  const texts = textsOf({ hosts, links });
  const under = (pattern: RegExp): string[] => texts.filter(([key]) => pattern.test(key)).map(([, text]) => text);
  const secrets = under(/Env$/).flatMap((variable) => process.env[variable] || []);
  const names = [
    ...under(/^(ssh|address|username)$/).flatMap((name) => name.replace("ssh://", "").split("@")),
    ...under(/^url$/).map((url) => new URL(url).hostname),
    userInfo().username,
  ].sort((a, b) => b.length - a.length);
  const patterns = [...names.map((name) => name.replace(/\W/g, "\\$&")), String.raw`\d{1,3}(?:\.\d{1,3}){3}`];
  const named = new RegExp(`(?<!\\w)(?:${patterns.join("|")})(?!\\w)`, "gi");
  const aliases = new Map<string, string>();
  // One alias a name, so that a reader can still tell two hosts apart.
  function alias(name: string): string {
    if (!aliases.has(name)) aliases.set(name, `[name ${aliases.size + 1}]`);
    return aliases.get(name)!;
  }
  return (text) => redact(text, secrets).replaceAll(`${homedir()}/`, "~/").replace(named, alias);
}

export function saveBugReport(file: string, inventory: Inventory, content: object): void {
  const anonymise = anonymiser(inventory);
  const hide = (_key: string, value: unknown): unknown => (typeof value === "string" ? anonymise(value) : value);
  const report = { format: "mpiwan-characterisation", version: 1, mpiwanVersion: MPIWAN_VERSION };
  const hidden = JSON.parse(JSON.stringify(content, hide)) as object;
  writeFileSync(file, `${JSON.stringify({ ...report, ...hidden }, undefined, 2)}\n`);
}
