// Compiles the package into dist/. The scripts here are plain JavaScript, since they run before anything is built.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bundle } from "./bundle.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const run = (script, words = []) =>
  execFileSync(process.execPath, [`node_modules/${script}`, ...words], { stdio: "inherit" });
const changedMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const KERNELS = "estimators/linalg/assembly";
const WASM = "build/kernels.wasm";
const WASM_FLAGS =
  "--optimizeLevel 3 --runtime stub --noAssert --disableWarning 112 " +
  "--enable simd,threads --importMemory --sharedMemory --initialMemory 1 --maximumMemory 32768";

try {
  // The SIMD kernels take longer to compile than everything else, so they are kept until a source changes.
  const sources = ["scripts/build.js", ...readdirSync(KERNELS).map((file) => `${KERNELS}/${file}`)];
  if (sources.some((source) => changedMs(source) > changedMs(WASM))) {
    run("assemblyscript/bin/asc.js", [`${KERNELS}/kernels.ts`, "--outFile", WASM, ...WASM_FLAGS.split(" ")]);
  }
  for (const folder of ["dist", "build/modules"]) rmSync(folder, { recursive: true, force: true });
  run("typescript/bin/tsc", ["--declarationDir", "dist"]);
  await bundle("build/modules", "dist");
  copyFileSync(WASM, "dist/estimators/linalg/kernels.wasm");
  chmodSync("dist/harness/cli/main.js", 0o755);
} catch (error) {
  // A compiler has already said what is wrong.
  if (!error.status) throw error;
  process.exit(error.status);
}
