import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lockResources } from "../../../harness/locks/lock-resources.ts";
import { scratchFolder } from "../../run-cli.ts";

test("a resource in use is refused with its holder, and the others are not kept", () => {
  const state = scratchFolder();
  {
    using _held = lockResources(state, ["host b"], "campaign one");
    expect(() => lockResources(state, ["host a", "host b"], "campaign two")).toThrow(
      /host b is in use by .*campaign one/,
    );
    expect(() => lockResources(state, ["host a"], "campaign three")[Symbol.dispose]()).not.toThrow();
  }
  expect(() => lockResources(state, ["host a", "host b"], "campaign two")[Symbol.dispose]()).not.toThrow();
});

test("a link left in the shared folder is not written through", () => {
  const state = scratchFolder();
  const precious = join(state, "precious");
  writeFileSync(precious, "keep");
  mkdirSync(join(state, "locks"));
  symlinkSync(precious, join(state, "locks", "a.lock"));
  expect(() => lockResources(state, ["a"], "campaign")).toThrow("ELOOP");
  expect(readFileSync(precious, "utf8")).toBe("keep");
});
