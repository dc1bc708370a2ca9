import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { childChannel } from "../../../drivers/host/child-channel.ts";
import { runCommand } from "../../../drivers/host/run-command.ts";
import { shellHost } from "../../../drivers/host/shell-host.ts";
import { scratchFolder } from "../../run-cli.ts";

/** A host on this machine, whose PATH holds only these programs and has `shell` as its sh. */
function hostWith(shell, programs = ["setsid"]) {
  const folder = join(scratchFolder(), "bin");
  mkdirSync(folder);
  symlinkSync(`/bin/${shell}`, join(folder, "sh"));
  for (const name of ["cat", "head", "sleep", "od", "printf", "echo", ...programs]) {
    symlinkSync(`/usr/bin/${name}`, join(folder, name));
  }
  const logins = [];
  const open = (line) => {
    logins.push(line);
    return childChannel("env", [`PATH=${folder}`, "TMOUT=1", "sh", "-c", line]);
  };
  const host = shellHost("here", { open });
  onTestFinished(() => host[Symbol.asyncDispose]());
  return { host, logins };
}

const piece = fc.oneof(
  fc.constantFrom(..."'\"\\\n\r\t $`!*?;&|<>(){}#~=%+-c0n".split("")),
  fc.string({ unit: "grapheme" }),
);
const text = fc.array(piece).map((pieces) => pieces.join(""));
const fromHex = (dump) => Buffer.from(dump.replaceAll(/\s/g, ""), "hex").toString();
const HEX = ["od", "-An", "-v", "-tx1"];

describe.each(["dash", "bash"])("with %s as sh", (shell) => {
  test("any words and any input reach the program as they are, command after command in one login", async () => {
    const { host, logins } = hostWith(shell);
    const script = `{ printf '%s\\0' "$@"; cat; } | ${HEX.join(" ")}`;
    const arrives = async (words, input) => {
      const dump = await runCommand(host, ["sh", "-c", script, "sh", ...words], { input });
      expect(fromHex(dump)).toBe([...words, input].join("\0"));
    };
    await fc.assert(fc.asyncProperty(fc.array(text, { minLength: 1 }), text, arrives), { seed: 1, numRuns: 40 });
    await arrives(["long"], "é\\n\n".repeat(50_000));
    expect(logins).toHaveLength(1);
  });

  test("a command's status, complaint and unterminated last line are its own, whatever the last left unread", async () => {
    const { host } = hostWith(shell);
    const unread = await host.spawn(["sh", "-c", "printf half; echo broken >&2; exit 3"]);
    unread.write("echo leftover\n".repeat(20_000));
    expect(await unread.exited).toEqual({ code: 3, stderr: "broken" });
    expect([await unread.readLine(), await unread.readLine()]).toEqual(["half", undefined]);
    expect(await runCommand(host, ["echo", "next"])).toBe("next");
    await expect(runCommand(host, ["no-such-program"])).rejects.toThrow(/status 127: .*not found/);
  });

  test("disposing of a command ends its children, and spares the host's other commands", async () => {
    const { host } = hostWith(shell);
    const parent = await host.spawn(["sh", "-c", "sleep 100 & echo $!; wait"]);
    await using other = await host.spawn(["cat"]);
    const child = await parent.readLine();
    await parent[Symbol.asyncDispose]();
    await expect.poll(() => existsSync(`/proc/${child}/fd/1`)).toBe(false);
    other.write("still here\n");
    expect(await other.readLine()).toBe("still here");
  });
});

test("a host without setsid logs in for each command", async () => {
  const { host, logins } = hostWith("dash", []);
  expect([await runCommand(host, ["echo", "a"]), await runCommand(host, ["echo", "b"])]).toEqual(["a", "b"]);
  expect(logins).toHaveLength(2);
});
