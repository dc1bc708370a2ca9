// Joins the compiled modules into a few files. Node takes longer to find and load hundreds of them than most commands
// take to run.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

const PROGRAMS = [
  "harness/index",
  "harness/cli/main",
  "harness/estimation/fold-worker",
  "harness/throughput/trial-worker",
  "harness/report/page/in-browser",
  "drivers/local-testbed/keeper",
  "drivers/emulator/delay-line/main",
];

/** Development dependencies are built in. So is zod, which is installed too because the library's types need it. */
const { zod: _zod, ...installed } = JSON.parse(readFileSync("package.json", "utf8")).dependencies;

function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `# ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
}

/** Each program is joined by itself, since sharing would cut the files into many small ones. Returns its modules. */
async function join(program, from, to) {
  const { output } = await build({
    input: { [program]: `${from}/${program}.js` },
    platform: "node",
    // Without the "node" condition, yaml comes as ES modules, and what is not used of it is left out.
    resolve: { conditionNames: ["import", "default"] },
    external: Object.keys(installed),
    output: { dir: to, chunkFileNames: `${program}/[name].js`, minifyInternalExports: false, comments: false },
  });
  return output.flatMap(({ moduleIds }) => moduleIds.map((id) => id.replaceAll("\\", "/")));
}

export async function bundle(from, to) {
  const modules = (await Promise.all(PROGRAMS.map((program) => join(program, from, to)))).flat();
  const packages = new Set(modules.flatMap((id) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []));
  writeFileSync(`${to}/THIRD-PARTY-LICENSES.md`, [...packages].sort().map(licenceOf).join("\n"));
}
