import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../run-cli.ts";
import { openAlone } from "../../site.ts";
import { lossOf } from "./conditions.ts";

afterEach(() => vi.unstubAllEnvs());

test("the whole condition arrives in the environment, in the inventory's folder, and clear comes last", async () => {
  const folder = scratchFolder();
  const set = "echo $MPIWAN_CHANGE $MPIWAN_DELAY_MS $MPIWAN_LOSS_FORWARD_PERCENT $MPIWAN_LOSS_REVERSE_PERCENT >>log";
  const { emulator } = await openAlone({ driver: "command", set, clear: "echo clear >>log" }, folder);

  await emulator.setDelay({ addedRttMs: 93 });
  await emulator.setLoss(lossOf(0.1, "uniform", "forward"));
  await emulator.close();

  expect(readFileSync(join(folder, "log"), "utf8")).toBe("clear\ndelay 46.5 0 0\nloss 46.5 0.1 0\nclear\n");
});

test("a failing command is quoted without the environment's secrets", async () => {
  vi.stubEnv("BOX_PASSWORD", "swordfish");
  vi.stubEnv("BOX_LOGIN", "admin:tuna");
  const set = 'echo "no such user $BOX_LOGIN/$BOX_PASSWORD" >&2; exit 3';
  const { emulator, exchanges } = await openAlone({ driver: "command", set, clear: ":", secretsEnv: "BOX_LOGIN" });

  const message = "The emulator's set command ended with status 3: no such user [secret]/[secret]";
  await expect(emulator.setDelay({ addedRttMs: 1 })).rejects.toThrow(message);
  expect(exchanges.at(-1).answer).toBe(message);
});

test.for([
  ["exit 69", "EmulatorUnreachable"],
  ["sleep 30", "EmulatorUnreachable"],
  ["./missing.sh", "EmulatorFault"],
])("a first `%s` is an %s", async ([clear, name]) => {
  const timeoutSeconds = clear.startsWith("sleep") ? 0.1 : 60;

  await expect(openAlone({ driver: "command", set: ":", clear, timeoutSeconds })).rejects.toMatchObject({ name });
});
