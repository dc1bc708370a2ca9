import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tclWord } from "../../../drivers/emulator/anue-tcl/connection.ts";
import { openAlone } from "../../site.ts";
import { standInAnue } from "../../stand-ins/anue.ts";
import { lossOf } from "./conditions.ts";

test("each line gets half the RTT and its own direction's loss, and is cleared at the end", async () => {
  const anue = await standInAnue();
  const { emulator } = await openAlone(anue.config);

  await emulator.setDelay({ addedRttMs: 93 });
  await emulator.setLoss(lossOf(18, "periodic", "reverse"));

  expect(anue.lines).toEqual({
    1: { delayMs: 46.5 },
    2: { delayMs: 46.5, drop: { distribution: "periodic", percent: 100 / 6 } },
  });
  expect(emulator.appliedLossPercent(18)).toBeCloseTo(100 / 6);
  await emulator.close();
  expect(anue.lines).toEqual({ 1: { delayMs: 0 }, 2: { delayMs: 0 } });
  expect(anue.commands.at(-1)).toBe("close_conn");
});

test("the inventory can replace a command", async () => {
  const anue = await standInAnue();
  const poisson = "set_profile_drop -enable true \\\n -distribution POISSON -prob [expr {$fraction * 2}]";
  const { emulator } = await openAlone({ ...anue.config, commands: { poisson } });

  await emulator.setLoss(lossOf(1));

  expect(anue.commands).toContain("set_profile_drop -enable true -distribution POISSON -prob 0.02");
});

test.for([
  ["no shell", "/nonexistent/jtclsh", "", "EmulatorFault", /can't load anue::xgem/],
  ["no package", "tclsh", "", "EmulatorFault", /can't find package anue::xgem/],
  ["a refused login", undefined, "access denied", "EmulatorFault", /can't connect .* access denied/],
  ["no route", undefined, "connection timed out", "EmulatorUnreachable", /can't connect .* timed out/],
])("%s is told apart", async ([, shell, answer, name, message]) => {
  const anue = await standInAnue();
  anue.misbehave = () => answer;

  await expect(openAlone({ ...anue.config, shell: shell ?? anue.config.shell })).rejects.toMatchObject({
    name,
    message: expect.stringMatching(message),
  });
});

test("with a show command, someone else's change stops the run", async () => {
  const anue = await standInAnue();
  const { emulator } = await openAlone({ ...anue.config, commands: { show: "show_profile" } });
  await emulator.setDelay({ addedRttMs: 10 });

  anue.lines[2].delayMs = 7;

  await expect(emulator.setLoss(lossOf(1))).rejects.toThrow(/Someone else changed .*line2 went from "5" to "7"/);
});

test("any text reaches Tcl as one word, on one line", async () => {
  const unit = fc.constantFrom(...'\\"$[]{}; \t\n#an'.split(""));
  const texts = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 });
  const lines = texts.map((text) => `binary scan ${tclWord(text)} H* hex; puts <$hex>`);

  const { stdout } = await execa("tclsh", { input: lines.join("\n") });

  expect(lines.filter((line) => line.includes("\n"))).toEqual([]);
  expect(stdout.split("\n")).toEqual(texts.map((text) => `<${Buffer.from(text).toString("hex")}>`));
});
