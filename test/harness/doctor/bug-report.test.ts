import { expect, onTestFinished, test, vi } from "vitest";
import { anonymiser } from "../../../harness/doctor/bug-report.ts";

test("a report loses the inventory's secrets, destinations and accounts, and keeps hosts apart", () => {
  vi.stubEnv("LOGIN", "p@ss word").stubEnv("KEY", "k3y-x7");
  onTestFinished(() => void vi.unstubAllEnvs());
  const anonymise = anonymiser({
    hosts: { a: { ssh: "ops@tait1.example.org" } },
    links: {
      rest: { emulator: { url: "https://box.example.org:8443", username: "admin", passwordEnv: "LOGIN" } },
      scripted: { emulator: { secretsEnv: ["KEY"] } },
    },
  });
  expect(anonymise("admin:p%40ss%20word k3y-x7 at box.example.org; ops drops on tait1.example.org")).toBe(
    "[name 1]:[secret] [secret] at [name 2]; [name 3] drops on [name 4]",
  );
  expect(anonymise("192.0.2.1 to 192.0.2.2, from 192.0.2.1")).toBe("[name 5] to [name 6], from [name 5]");
});
