import { expect, test } from "vitest";
import { emulatorSchema, unsupported } from "../../../drivers/emulator/drivers.ts";
import { findLink, linkResources, readInventory } from "../../../harness/inventory/inventory.ts";
import { scratchFolder } from "../../run-cli.ts";
import { site, UNUSED_HOSTS } from "../../site.ts";
import { lossOf } from "./conditions.ts";

const NE2 = { driver: "ixia-ne2", url: "https://127.0.0.1", ports: [1, 2], username: "admin", passwordEnv: "NE2" };
const MIDDLE = { driver: "netem", host: "box", interfaces: ["eth1", "eth2"] };
const hosts = { ...UNUSED_HOSTS, box: { ssh: "root@127.0.0.3" } };
const read = (link) => readInventory(site({ folder: scratchFolder(), hosts }, link).inventory);

test("a link locks its hosts, its emulator's ports and its fallback's middle box", () => {
  const inventory = read({ emulator: NE2, fallback: MIDDLE });

  expect(linkResources(inventory, findLink(inventory))).toEqual([
    "host 127.0.0.1",
    "host 127.0.0.2",
    "emulator 127.0.0.1 port 1",
    "emulator 127.0.0.1 port 2",
    "host 127.0.0.3",
  ]);
});

test.for([
  [{ emulator: { ...NE2, ports: [1, 1] } }, /ports must be two different ones/],
  [{ emulator: { ...NE2, url: "https://admin:swordfish@127.0.0.1" } }, /^(?!.*swordfish).*url must be an address/],
  [{ emulator: { ...NE2, password: "swordfish" } }, /^(?!.*swordfish).*Did you mean passwordEnv/],
  [{ emulator: { ...MIDDLE, host: "nobody" } }, /host must be one of the hosts \(a, b, box\)/],
  [{ emulator: { ...MIDDLE, host: "a" } }, /host must be a middle box/],
  [{ emulator: { driver: "netem", host: "box" } }, /interfaces is missing/],
  [{ emulator: NE2, fallback: { driver: "none" } }, /fallback must be left out/],
])("a link that can't work is refused with the cause: %#", ([link, message]) => {
  expect(() => read(link)).toThrow(message);
});

test.for([
  [NE2, { loss: lossOf(18) }, /^$/],
  [NE2, { loss: lossOf(0, "bursty") }, /^$/],
  [NE2, { loss: lossOf(40) }, /1 in 3 is too far from 40 %/],
  [NE2, { loss: lossOf(1, "bursty") }, /bursty needs a software link/],
  [NE2, { jitterMs: 1 }, /jitterMs needs a software link/],
  [{ driver: "command", set: ":", clear: ":" }, { rateMbps: 10 }, /list lacks rateMbps/],
  [MIDDLE, { loss: lossOf(40, "bursty"), rateMbps: 10, jitterMs: 1 }, /^$/],
])("a driver says what it lacks: %#", ([config, condition, reason]) => {
  expect(
    unsupported(emulatorSchema.parse(config), Object.assign({ rttMs: 10, loss: lossOf(1) }, condition)) ?? "",
  ).toMatch(reason);
});
