import { expect, test } from "vitest";
import { reserveLink } from "../../../harness/schedule/reserve-link.ts";
import { IS_ROOT, site } from "./site.ts";

test.runIf(IS_ROOT).each([
  ["doctor", "--link", "bc"],
  ["reset", "--link", "de"],
  ["estimate", "a", "b"],
])("%s is refused in someone else's reservation, and not in one's own", async (...words) => {
  const { inventory, cli, giveAway } = site({ dead: true });
  const { id } = await reserveLink({ inventory, link: "ab", duration: "1h" });
  const own = await cli(words);
  giveAway(id);
  const other = await cli(words);

  expect(own.stdout + own.stderr).not.toContain(id);
  expect(other.exitCode).toBe(1);
  expect(other.stderr).toContain(`uid 61001's reservation ${id}`);
});

test.runIf(IS_ROOT)("a reservation of other hosts, or of a later time, is no obstacle", async () => {
  const { inventory, cli, giveAway } = site({ dead: true });
  giveAway((await reserveLink({ inventory, link: "ab", duration: "1h" })).id);
  giveAway((await reserveLink({ inventory, link: "cf", at: "+1h", duration: "1h" })).id);

  expect(await cli(["reset", "--link", "cf"])).toMatchObject({ exitCode: 0 });
});
