import { chmodSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inventorySchema } from "../../../harness/inventory/inventory-schema.ts";
import { findLink, linkResources } from "../../../harness/inventory/inventory.ts";
import { parseYaml } from "../../../harness/inventory/read-yaml.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";

const parse = (text) => parseYaml(inventorySchema, text, "i.yaml");
const SITE = `stateDir: /srv/state
hosts:
  a: { ssh: ann@One.example.org, dataInterface: eth2 }
  b: { ssh: two.example.org, dataInterface: eth2 }
links:
  local: { emulator: { driver: local } }
  wan: { between: [a, b], emulator: { driver: none } }
`;

test("keys and driver names may be in any letter case", () => {
  expect(parse(SITE.replace("driver: none", "Driver: NONE").replace("stateDir", "state_dir"))).toEqual(parse(SITE));
});

test.each([
  ["[a, b]", "[a, c]", 'i.yaml:7: links.wan.between[1] must be one of the hosts (a, b), got "c".'],
  ["[a, b]", "[a, a]", "links.wan.between must be two different hosts"],
  ["stateDir: /srv/state", "", "stateDir is missing"],
  ["/srv/state", "state", "i.yaml:1: stateDir must be an absolute path"],
  ["two.example.org", "-oProxyCommand=x", "i.yaml:4: hosts.b.ssh must be a destination"],
  ["two.example.org, dataInterface: eth2", "two.example.org", "i.yaml:4: hosts.b.dataInterface is missing"],
  ["driver: none", "driver: anue", /i\.yaml:7: links\.wan\.emulator\.driver must be one of .*local.*, got "anue"/],
  ["between:", "betwen:", "Did you mean between?"],
])("%s written as %s is refused with its place", (good, bad, message) => {
  expect(() => parse(SITE.replace(good, bad))).toThrow(message);
});

test("a link must be named when there are several", () => {
  expect(() => findLink(parse(SITE))).toThrow("Choose a link with --link. The inventory's links are: local, wan.");
  expect(() => findLink(parse(SITE), "constructor")).toThrow('No link is named "constructor"');
  expect(findLink(parse(SITE), "WAN").name).toBe("wan");
});

test("two users' names for one machine meet in one resource", () => {
  const [ours, theirs] = [SITE, SITE.replace("ann@One", "bob@one")].map(parse);
  expect(linkResources(ours, findLink(ours, "wan"))).toEqual(linkResources(theirs, findLink(theirs, "wan")));
});

test("an inventory that anyone could have written is used only when it is named", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "inventory.yaml"), SITE);
  chmodSync(join(cwd, "inventory.yaml"), 0o666);
  expect(await mpiwan(["plan", "demo", "--link", "local"], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("can name commands"),
  });
  expect((await mpiwan(["plan", "demo", "--link", "local", "--inventory", "inventory.yaml"], { cwd })).exitCode).toBe(
    0,
  );
});

test.each([
  ["a bad campaign", ["bad.yaml", "--link", "local"], "bad.yaml:2: rttMs[0] must be"],
  ["a missing campaign", ["absent.yaml", "--link", "local"], "absent.yaml: can't read it"],
  ["a condition that the link can't set", ["paper", "--link", "wan"], "Link wan (none) can't measure"],
  ["a bad option", ["paper", "--link", "local", "--lanes", "0"], "Expected a number"],
])("run exits with 2 and writes nothing for %s", async (_what, words, message) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "inventory.yaml"), SITE);
  writeFileSync(join(cwd, "bad.yaml"), "name: x\nrttMs: fast");
  expect(await mpiwan(["run", ...words], { cwd })).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(cwd).sort()).toEqual(["bad.yaml", "inventory.yaml"]);
});
