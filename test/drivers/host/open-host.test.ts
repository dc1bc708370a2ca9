import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { openHost } from "../../../drivers/host/open-host.ts";
import { runCommand } from "../../../drivers/host/run-command.ts";
import { HOST_KEY, PRIVATE_FOLDER } from "../../../drivers/local-testbed/layout.ts";
import { exposedTestbed } from "../../exposed-testbed.ts";

const SSHD_CONFIG = `${PRIVATE_FOLDER}/sshd_config`;
const PATIENTLY = { timeout: 20_000 };
const keygen = (...words) => execa("ssh-keygen", ["-q", ...words]);
const prepend = (file, text) => writeFileSync(file, `${text}\n${readFileSync(file, "utf8")}`);

/** The exposed testbed, with ways to change its servers; each connection's sshd reads its settings afresh. */
async function site() {
  vi.stubEnv("SSH_AUTH_SOCK", undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const exposed = await exposedTestbed();
  const { testbed, folder, hosts } = exposed;
  return {
    ...exposed,
    serverSetting: (line) => appendFileSync(testbed.outsidePath(SSHD_CONFIG), `${line}\n`),
    open: (access = {}) => {
      const host = openHost("tait1", { ...hosts.local0a, ...access }, folder);
      onTestFinished(() => host[Symbol.asyncDispose]());
      return host;
    },
    newKey: async (name) => {
      await keygen("-t", "ed25519", "-N", "", "-f", join(folder, name));
      return { file: join(folder, name), text: readFileSync(join(folder, `${name}.pub`), "utf8") };
    },
  };
}

/** Holds this many commands open at once, and returns what each echoes. */
async function sideBySide(host, count) {
  const cats = await Promise.all(Array.from({ length: count }, () => host.spawn(["cat"])));
  cats.forEach((cat, at) => cat.write(`${at}\n`));
  const echoes = await Promise.all(cats.map((cat) => cat.readLine()));
  await Promise.all(cats.map((cat) => cat[Symbol.asyncDispose]()));
  return echoes.map(Number);
}

test("a plain host with a hashed known_hosts takes one connection, and a second only past sshd's ten channels", async () => {
  const { open, knownHosts, connections } = await site();
  await keygen("-H", "-f", knownHosts);
  const host = open();
  expect(await sideBySide(host, 3)).toEqual([0, 1, 2]);
  expect(connections).toHaveLength(1);
  expect(await sideBySide(host, 12)).toEqual([...Array(12).keys()]);
  expect(connections).toHaveLength(2);
});

test("a key that only the agent holds logs in, and the agent is not forwarded", async () => {
  const { open, folder, identityFile, sshConfig, connections } = await site();
  const socket = join(folder, "agent");
  const agent = execa("ssh-agent", ["-D", "-a", socket], { reject: false });
  onTestFinished(() => void agent.kill());
  vi.stubEnv("SSH_AUTH_SOCK", socket);
  await vi.waitFor(() => execa("ssh-add", [identityFile]), PATIENTLY);
  rmSync(identityFile);
  prepend(sshConfig, "ForwardAgent yes");
  const host = open();
  await sideBySide(host, 2);
  expect(connections).toHaveLength(1);
  const showAgent = ["sh", "-c", 'echo "${SSH_AUTH_SOCK-none}"'];
  expect(await runCommand(host, showAgent)).toBe("none");
  prepend(sshConfig, "BindAddress 127.0.0.1");
  expect(await runCommand(open(), showAgent)).toBe("none");
});

test("an unknown, changed or revoked host key and a refused login each stop the command and say what to do", async () => {
  const { open, newKey, knownHosts, identityFile, ports } = await site();
  const [known, stranger] = [readFileSync(knownHosts, "utf8"), await newKey("stranger")];
  const withKnownHosts = (text) => (writeFileSync(knownHosts, text), runCommand(open(), ["true"]));
  await expect(withKnownHosts("")).rejects.toThrow(/^tait1: .*not in known_hosts. Run `ssh -F \S+ local0a` once/);
  await expect(withKnownHosts(`[127.0.0.1]:${ports.local0a} ${stranger.text}`)).rejects.toThrow("not the one in known");
  await expect(withKnownHosts(`${known}@revoked ${known}`)).rejects.toThrow("has been revoked");
  writeFileSync(identityFile, readFileSync(stranger.file));
  await expect(withKnownHosts(known)).rejects.toThrow(/login was refused.*ssh-add.*ControlPath/);
});

test("host and user certificates are honoured", async () => {
  const { open, newKey, serverSetting, testbed, folder, knownHosts, sshConfig, identityFile } = await site();
  const [authority, user] = [await newKey("authority"), await newKey("user")];
  writeFileSync(join(folder, "host.pub"), readFileSync(testbed.outsidePath(`${HOST_KEY}.pub`)));
  await keygen("-s", authority.file, "-I", "host", "-h", "-n", "127.0.0.1", join(folder, "host.pub"));
  await keygen("-s", authority.file, "-I", "user", "-n", userInfo().username, `${user.file}.pub`);
  serverSetting(`HostCertificate ${folder}/host-cert.pub\nTrustedUserCAKeys ${authority.file}.pub`);
  writeFileSync(knownHosts, `@cert-authority * ${authority.text}`);
  rmSync(identityFile);
  prepend(sshConfig, `IdentityFile ${user.file}`);
  expect(await runCommand(open(), ["hostname"])).toBe("local0a");
});

test("a host that only a jump host can reach runs many commands on one login", async () => {
  const { open, testbed, knownHosts, sshConfig, identityFile, connections } = await site();
  const listen = `exec "$(command -v sshd)" -D -e -f ${SSHD_CONFIG} -o ListenAddress=10.77.1.2:2222 -o PidFile=none`;
  await using _sshd = await testbed.pairs[0].hosts[1].spawn(["sh", "-c", listen]);
  await expect.poll(() => runCommand(testbed.pairs[0].hosts[1], ["ss", "-ltn"]), PATIENTLY).toContain(":2222");
  appendFileSync(knownHosts, `[10.77.1.2]:2222 ${readFileSync(testbed.outsidePath(`${HOST_KEY}.pub`), "utf8")}`);
  const entry = `HostName 10.77.1.2\nPort 2222\nIdentityFile ${identityFile}\nUserKnownHostsFile ${knownHosts}`;
  appendFileSync(sshConfig, `Host inner\nProxyJump local0a\nRemoteCommand exit\nRequestTTY force\n${entry}\n`);
  const host = open({ ssh: "inner" });
  expect(await runCommand(host, ["hostname"])).toBe("local0b");
  expect(await runCommand(host, ["printenv", "SSH_CLIENT"])).toMatch(/^10\.77\.1\.1 /);
  expect(connections).toHaveLength(1);
});

test("a master that the user opened serves a site where no new login would pass, and outlives the harness", async () => {
  const { open, folder, sshConfig, identityFile, connections } = await site();
  prepend(sshConfig, `ControlMaster auto\nControlPath ${folder}/master`);
  const ssh = (...flags) => execa("ssh", ["-F", sshConfig, ...flags, "local0a"]);
  const master = ssh("-MN");
  onTestFinished(() => void (master.catch(() => {}), master.kill()));
  await vi.waitFor(() => ssh("-O", "check"), PATIENTLY);
  rmSync(identityFile);
  const host = open();
  expect(await sideBySide(host, 3)).toEqual([0, 1, 2]);
  await host[Symbol.asyncDispose]();
  expect(connections).toHaveLength(1);
  expect((await ssh("-O", "check")).stderr).toContain("Master running");
});

test.each([
  ["ssh2", ""],
  ["the system's ssh", "BindAddress 127.0.0.1"],
])("over %s, a lost connection ends its command at both ends, and the next command reconnects", async (_, setting) => {
  const { open, sshConfig, connections } = await site();
  prepend(sshConfig, setting);
  const host = open();
  const sleeper = await host.spawn(["sh", "-c", "echo $$; exec sleep 100"]);
  const pid = await sleeper.readLine();
  connections[0].destroy();
  expect((await sleeper.exited).code).toBeUndefined();
  await expect.poll(() => runCommand(host, ["ls", "/proc"]), PATIENTLY).not.toMatch(new RegExp(`^${pid}$`, "m"));
});

const MODULES = "/usr/share/modules/init";

test.each([
  ["tcsh", ".cshrc", `source ${MODULES}/tcsh; echo -n Welcome`],
  ["fish", ".config/fish/config.fish", `source ${MODULES}/fish; echo -n Welcome`],
  // Only a login shell reads this file, so `module` is missing at first.
  ["bash", ".bash_profile", `. ${MODULES}/bash; echo -n Welcome; echo Maintenance >&2`],
])("a chatty %s login behind a banner loads a module and passes words on unchanged", async (shell, file, startup) => {
  const { open, serverSetting, testbed, folder } = await site();
  const write = ["sh", "-c", 'mkdir -p "$(dirname "$0")" && cat >"$0"', file];
  await runCommand(testbed.pairs[0].hosts[0], write, { input: `${startup}\n` });
  const accounts = testbed.outsidePath(`${PRIVATE_FOLDER}/passwd`);
  writeFileSync(accounts, readFileSync(accounts, "utf8").replace("/bin/sh", `/usr/bin/${shell}`));
  writeFileSync(join(folder, "mpi"), "#%Module\nsetenv MPI_HOME /site/mpi\n");
  serverSetting(`Banner ${folder}/mpi`);

  const host = open({ setup: `module load ${folder}/mpi;\n` });
  expect(await runCommand(host, ["printenv", "MPI_HOME"])).toBe("/site/mpi");
  expect(await runCommand(host, ["printf", "%s", "it's !! a\\\\b\n$HOME"])).toBe("it's !! a\\\\b\n$HOME");
  await expect(runCommand(open({ setup: "module load absent" }), ["true"])).rejects.toThrow(
    /^tait1: its setup line failed: .*absent/s,
  );
});
