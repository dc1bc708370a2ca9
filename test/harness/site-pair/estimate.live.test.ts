import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { runCommand } from "../../../drivers/host/run-command.ts";
import { PRIVATE_FOLDER } from "../../../drivers/local-testbed/layout.ts";
import { openModels } from "../../../harness/site-pair/model-file.ts";
import { exposedTestbed } from "../../exposed-testbed.ts";
import { descendantsOf } from "../../processes.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";

const LOSS = { distribution: "poisson", direction: "both", seed: 1, gaussianDeviation: 0.25, burstPackets: 3 };

/** Two hosts `a` and `b` with a link between them, and a way to run `estimate a b`. */
async function sitePair({ rttMs, rateMbps, ...loss }) {
  const site = await exposedTestbed();
  const [{ hosts, emulator }] = site.testbed.pairs;
  await emulator.setDelay({ addedRttMs: rttMs, rateMbps });
  if (loss.percent) await emulator.setLoss({ ...LOSS, ...loss });
  const [a, b] = ["local0a", "local0b"].map((ssh) => ({ ssh, sshConfig: site.sshConfig }));
  const start = (...options) => {
    writeFileSync(join(site.folder, "inventory.yaml"), JSON.stringify({ hosts: { a, b } }));
    return mpiwan(["estimate", "a", "b", "--interface", "wan", ...options], { cwd: site.folder });
  };
  const estimate = async (...options) => {
    const { exitCode, stdout, stderr } = await start("--json", ...options);
    expect(exitCode, stderr).toBe(0);
    return { ...JSON.parse(stdout), stderr };
  };
  const again = async (run, ...options) =>
    (await mpiwan(["estimate", "--from", run, ...options], { cwd: site.folder })).stdout;
  return { ...site, a, b, machines: hosts, emulator, start, estimate, again };
}

function expectLink({ rttMs, lossPercent }, trueRttMs, truePercent) {
  expect(Math.abs(rttMs.value - trueRttMs)).toBeLessThan(1);
  expect(lossPercent.value).toBeGreaterThan(truePercent / 1.5);
  expect(lossPercent.value).toBeLessThan(truePercent * 1.5);
}

const expectNoProbeLeft = () =>
  vi.waitFor(
    () =>
      expect(descendantsOf(process.pid).filter(({ command }) => /mpiwan-probe|mpirun|orted/.test(command))).toEqual([]),
    5000,
  );

async function wireMegabytes(machines) {
  const sent = machines.map((host) => runCommand(host, ["cat", "/sys/class/net/wan/statistics/tx_bytes"]));
  return (await Promise.all(sent)).reduce((sum, bytes) => sum + Number(bytes) / 1e6, 0);
}

/** Drops whatever comes in on the link, but for answers and one port. */
const firewall = (host, port) =>
  runCommand(host, ["nft", "-f", "-"], {
    input: `table ip site { chain in { type filter hook input priority 0; ct state established accept; tcp dport ${port} accept; iif wan drop; }; }\n`,
  });

/** Puts scripts in front of a host's own programs. */
function shadow(folder, host, scripts) {
  const bin = join(folder, `bin-${host.ssh}`);
  mkdirSync(bin);
  for (const [name, text] of Object.entries(scripts))
    writeFileSync(join(bin, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  host.setup = `export PATH=${bin}:$PATH`;
}

test("over MPI, after a failed start: the link is found within the cap, and its stored probe gives the same answer", async () => {
  const { folder, a, machines, estimate, again } = await sitePair({ rttMs: 60, percent: 8 });
  const mpirun = await runCommand(machines[0], ["sh", "-c", "command -v mpirun"]);
  const failsOnce = `case "$*" in *rank*) mkdir ${folder}/tried 2>/dev/null && exit 1;; esac; exec ${mpirun} "$@"`;
  shadow(folder, a, { mpirun: failsOnce });

  const { stderr, transport, capMegabytes, run, ...result } = await estimate("--budget", "5s", "--transport", "mpi");

  expect(stderr).toMatch(/Trying again/);
  expect(transport).toBe("mpi");
  expectLink(result, 60, 8);
  expect(result.throughput.throughputMbps.value).toBeGreaterThan(0);
  expect(await wireMegabytes(machines)).toBeLessThan(capMegabytes);
  expect(JSON.parse(await again(run, "--json"))).toEqual(result);
  const timed = JSON.parse(await again(run, "--json", "--timing-only"));
  expect(timed.loss.source).toBe("timing");
  expectLink(timed, 60, 8);
  await expectNoProbeLeft();
});

test("behind firewalls that leave one port open on the first host, it changes to tcp and says so", async () => {
  const { machines, estimate } = await sitePair({ rttMs: 30, percent: 20, distribution: "periodic" });
  await Promise.all([firewall(machines[0], 5001), firewall(machines[1], 1)]);

  const result = await estimate("--budget", "6s", "--port", "5001");

  expect(result.stderr).toMatch(/MPI can't start.*Using --transport tcp/);
  expectLink(result, 30, 20);
  await expectNoProbeLeft();
});

test("between Open MPI and MPICH it uses tcp, and reports loss in one direction as such", async () => {
  const { folder, b, estimate, again } = await sitePair({ rttMs: 20, percent: 15, direction: "reverse" });
  shadow(folder, b, { mpicc: 'exec mpicc.mpich "$@"', mpirun: 'exec mpirun.mpich "$@"' });

  const result = await estimate("--budget", "4s");

  expect(result.stderr).toMatch(/a has Open MPI.*b has MPICH/);
  expectLink(result, 20, 15);
  expect(await again(result.run)).toMatch(/from b to a, in that direction only.*\n +below [\d.]+ % from a to b/);
});

test("it works when SSH itself crosses the lossy path", async () => {
  const { b, machines, sshConfig, knownHosts, identityFile, ports, estimate } = await sitePair({
    rttMs: 20,
    percent: 8,
    distribution: "periodic",
  });
  const sshd = `exec "$(command -v sshd)" -D -f ${PRIVATE_FOLDER}/sshd_config -o ListenAddress=10.77.0.2:2222 -o PidFile=none`;
  await using _server = await machines[1].spawn(["sh", "-c", sshd]);
  const login = `IdentityFile ${identityFile}\nUserKnownHostsFile ${knownHosts}\nHostKeyAlias [127.0.0.1]:${ports.local0a}`;
  appendFileSync(sshConfig, `Host far\nHostName 10.77.0.2\nPort 2222\nProxyJump local0a\n${login}\n`);
  b.ssh = "far";

  expectLink(await estimate("--budget", "6s"), 20, 8);
});

test("a bottleneck narrower than the probe's pace gives the path's own RTT, and no loss", async () => {
  const { estimate } = await sitePair({ rttMs: 40, rateMbps: 0.6 });

  const { rttMs, lossPercent, loss } = await estimate("--budget", "5s", "--transport", "tcp");

  // Sending a small packet twice takes 2 ms at that rate.
  expect(rttMs.low).toBeLessThan(40.5);
  expect(rttMs.value).toBeLessThan(44);
  expect([lossPercent.low, loss.upperBoundOnly]).toEqual([0, true]);
});

test.each(["mpi", "tcp"])("under BBR over %s, pacing does not hide the link's capacity", async (transport) => {
  const { estimate } = await sitePair({ rttMs: 80, rateMbps: 20 });

  const { capacity, congestionControl } = await estimate(
    "--budget",
    "3s",
    "--transport",
    transport,
    "--congestion-control",
    "bbr",
  );

  expect(congestionControl).toBe("bbr");
  expect(capacity.leastMbps).toBeGreaterThan(15);
  expect(capacity.leastMbps).toBeLessThan(22);
});

test("a lower cap is kept to", async () => {
  const { machines, estimate } = await sitePair({ rttMs: 0 });

  await estimate("--budget", "3s", "--transport", "tcp", "--max-megabytes", "0.2");

  expect(await wireMegabytes(machines)).toBeLessThan(0.2);
});

test("a dead path is an error that says what to try, and Ctrl-C leaves no process", async () => {
  const { emulator, start } = await sitePair({ rttMs: 10, percent: 100 });
  const dead = await start("--budget", "1s", "--transport", "tcp");
  expect(dead.stderr).toMatch(/Neither host reached the other.*--port/);
  expect(dead.exitCode).toBe(1);

  await emulator.setLoss(undefined);
  const probing = start("--transport", "mpi");
  probing.stderr.on("data", (text) => String(text).includes("Probing over") && probing.kill("SIGINT"));

  expect((await probing).stderr).toMatch(/Interrupted/);
  await expectNoProbeLeft();
});

test("calibrate measures a campaign and makes a model of it", async () => {
  const cwd = scratchFolder();
  const campaign = {
    name: "small",
    workload: "site-pair",
    sample: 22,
    rttMs: { from: 5, to: 20 },
    lossPercent: { from: 10, to: 15 },
  };
  writeFileSync(
    join(cwd, "small.yaml"),
    JSON.stringify({ ...campaign, congestionControl: "reno", cellBudgetSeconds: 2 }),
  );

  const { exitCode, stderr } = await mpiwan(
    ["calibrate", "--campaign", "small.yaml", "--lanes", "6", "--out", "own.json"],
    { cwd },
  );

  expect(exitCode, stderr).toBe(0);
  expect(openModels(join(cwd, "own.json")).link()).toMatchObject({
    links: 22,
    covers: { congestionControls: ["reno"], mtus: [1500] },
  });
  expect(readFileSync(join(cwd, "runs/small-local/manifest.json"), "utf8")).toContain('"site-pair"');
});
