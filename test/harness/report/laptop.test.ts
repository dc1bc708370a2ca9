import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { shippedPath } from "../../../harness/records/shipped.ts";
import { copyRun, isInSmallGrid } from "../../copy-run.ts";
import { scratchFolder } from "../../run-cli.ts";

const NATIVE = ["koffi", "zeromq", "fs-native-extensions", "ssh2"];

test("everything but measuring works with no native module, and no MPI, compiler or other program", async () => {
  const home = scratchFolder();
  for (const name of ["dist", "package.json"]) cpSync(shippedPath(name), join(home, name), { recursive: true });
  mkdirSync(join(home, "node_modules"));
  const modules = join(shippedPath("package.json"), "../node_modules");
  for (const name of readdirSync(modules).filter((each) => !NATIVE.includes(each))) {
    symlinkSync(join(modules, name), join(home, "node_modules", name));
  }
  const env = { PATH: "", NODE_OPTIONS: "--no-addons" };
  const run = async (...words) =>
    (await execa(process.execPath, ["dist/harness/cli/main.js", ...words], { cwd: home, env, extendEnv: false }))
      .stdout;
  const recording = copyRun({ keep: isInSmallGrid });

  await run("replay", recording, "--out", "again");
  expect(await run("export", "again")).toBe(await run("export", recording));
  const scores = async (source) => JSON.parse(await run("evaluate", source, "--json")).results;
  expect(await scores("again")).toEqual(await scores(recording));
  await run("report", "again");
  expect(readFileSync(join(home, "again-report.html"), "utf8")).toContain("Origin: replay (paper)");
  await run("export", "again", "--out", "rows.parquet");
  await run("export", "again", "--out", "rows.csv");
  await run("import", "rows.csv", "--out", "imported");
  expect(JSON.parse(await run("compare", "imported", recording, "--json")).groups[0]).toMatchObject({
    cells: 12,
    ratio: 1,
  });
});
