import { readdirSync, readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import * as library from "../../harness/index.ts";

const DOCS = new URL("../../docs/", import.meta.url);
const page = (name) => readFileSync(new URL(name, DOCS), "utf8");

test("the library has every name that the docs import from it or list", () => {
  const pages = readdirSync(DOCS).filter((name) => name.endsWith(".md"));
  const imported = pages.flatMap((name) =>
    [...page(name).matchAll(/import \{(.*)\} from "mpiwan"/g)].flatMap(([, names]) => names.match(/\w+/g)),
  );
  const listed = [...page("library.md").matchAll(/^\|.*\|$/gm)].flatMap(
    ([row]) => row.match(/(?<=`)\w*[a-z][A-Z]\w+(?=`)/g) ?? [],
  );
  expect(listed.length).toBeGreaterThan(30);
  expect([...imported, ...listed].filter((name) => !(name in library))).toEqual([]);
});

test("a program that imports the package by name loads no native module", async () => {
  const program = `const { planCampaign } = await import("mpiwan");
    const native = process.report.getReport().sharedObjects.filter((file) => file.endsWith(".node"));
    console.log(planCampaign("paper").cells.length, native.length);`;
  const { stdout } = await execa(process.execPath, ["--input-type=module", "-e", program], {
    cwd: DOCS,
    env: { FORCE_COLOR: "0" },
  });
  expect(stdout).toBe("176 0");
});
