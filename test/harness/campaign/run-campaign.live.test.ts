import { execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { runCampaign } from "../../../harness/campaign/run-campaign.ts";
import { cellResults, readRun } from "../../../harness/store/read-run.ts";
import { repeatRows } from "../../../harness/store/rows.ts";
import { descendantsOf, stillRunning } from "../../processes.ts";
import { CLI, mpiwan, scratchFolder } from "../../run-cli.ts";

const SMALL = { name: "small", messageBytes: 1024, congestionControl: "cubic" };
const PATIENT = { timeout: 30_000, interval: 20 };

async function measure(campaign, options = {}) {
  const out = join(scratchFolder(), "run");
  const result = await runCampaign({ ...SMALL, ...campaign }, { out, ...options });
  const run = readRun(out);
  return { result, run, rows: repeatRows(run) };
}

/** Starts `mpiwan run` on a campaign, in a folder of its own. */
function startRun(campaign, words = [], cwd = scratchFolder()) {
  writeFileSync(join(cwd, "campaign.yaml"), JSON.stringify({ ...SMALL, ...campaign }));
  const child = mpiwan(["run", "campaign.yaml", "--out", "run", ...words], { cwd, env: { TMPDIR: cwd } });
  const log = join(cwd, "run/attempts.jsonl");
  const records = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").length - 1 : 0);
  return { child, cwd, log, records, folder: join(cwd, "run") };
}

async function findProcess(ancestor, pattern) {
  const find = () => descendantsOf(ancestor).find(({ command }) => pattern.test(command));
  await expect.poll(find, PATIENT).toBeDefined();
  return find();
}
const RANK = /^\S*mpiwan-probe rank/;

function expectEachCellOnce(folder, cells) {
  const run = readRun(folder);
  expect(run.damage).toEqual([]);
  expect(cellResults(run).map(({ attempts }) => attempts.filter(({ verdict }) => verdict.valid).length)).toEqual(
    Array(cells).fill(1),
  );
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test("without loss, a 1 KiB repeat takes half the RTT", async () => {
  const { rows, run } = await measure({ rttMs: [0, 22, 93, 183], congestionControl: ["cubic", "bbr"] });

  expect(rows).toHaveLength(80);
  const errorsMs = rows.map((row) => Math.abs(1000 * row.seconds - row.rtt_ms / 2));
  // A virtual machine can lose its CPU for a moment, unseen; that may touch a call or two.
  expect(errorsMs.filter((error) => error < 1).length).toBeGreaterThanOrEqual(76);
  expect(median(errorsMs)).toBeLessThan(0.5);
  expect(rows.every((row) => Math.abs(row.measured_rtt_ms - row.rtt_ms) <= 1 && row.measured_loss_percent === 0)).toBe(
    true,
  );
  expect(rows.filter((row) => row.congestion_control === "cubic")).toHaveLength(40);
  expect(rows.filter((row) => row.congestion_control === "bbr")).toHaveLength(40);
  expect(run.manifest.links[0].hosts[0]).toMatchObject({
    mpi: expect.stringMatching(/^Open MPI \d/),
    mtu: 1500,
    offloads: { tso: false },
  });
});

test("the hosts' own count of lost packets is the emulator's, and TCP resends for them", async () => {
  const { run, rows } = await measure({
    rttMs: 2,
    lossPercent: 2,
    lossDistribution: "periodic",
    messageBytes: 32_768,
    repeats: 40,
  });

  const { reading, ranks } = cellResults(run)[0].valid.observation;
  const lost = Object.values(reading.traffic).reduce((sum, way) => sum + way.sentPackets - way.receivedPackets, 0);
  expect(Math.abs(lost - reading.emulatorCounters.droppedPackets)).toBeLessThanOrEqual(2);
  expect(rows[0].measured_loss_percent).toBeCloseTo(2, 0.4);
  expect(ranks[0].tcpAfter[0].retransmits).toBeGreaterThan(5);
  expect(run.manifest.links[0].lossChecks).toMatchObject(
    Array(2).fill({ sentPackets: 5000, droppedPackets: 100, passed: true }),
  );
});

test("at 100 % loss the first call is censored at the budget, and is not measured again", async () => {
  const { run, rows } = await measure({ rttMs: 10, lossPercent: 100, cellBudgetSeconds: 1 });

  expect(rows).toMatchObject([{ censored: true, measured_loss_percent: 100 }]);
  expect(rows[0].seconds).toBeGreaterThan(0.9);
  expect(run.attempts.filter(({ verdict }) => verdict.faults.some(({ check }) => check !== "overload"))).toEqual([]);
});

test("a congestion control that the kernel lacks is named, after a bounded number of attempts", async () => {
  const { result, run } = await measure({ rttMs: 0, congestionControl: "nonesuch" });

  expect(result.progress).toMatchObject({ valid: 0, invalid: 1 });
  expect(run.attempts.map(({ observation }) => observation.error)).toEqual(
    Array(3).fill(expect.stringMatching(/no congestion control nonesuch/)),
  );
});

test.each([
  ["rank", RANK],
  ["host's SSH server", /^sshd(-session)?: \S+@notty/],
  ["host's MPI daemon", /^(\S*\/)?[op]rted /],
])("a killed %s costs one attempt, and its job's processes end", async (_what, pattern) => {
  const { child, folder, records } = startRun({ rttMs: 200, repeats: 30 });
  await findProcess(child.pid, RANK);
  const job = descendantsOf(child.pid).filter(({ command }) => /mpiwan-probe|mpirun|rted /.test(command));
  process.kill((await findProcess(child.pid, pattern)).id, "SIGKILL");

  await expect.poll(() => stillRunning(job), PATIENT).toEqual([]);
  // They did not merely go down with the testbed: the second attempt has yet to end.
  expect(records()).toBeLessThan(2);
  const { exitCode, stderr } = await child;
  expect(exitCode, stderr).toBe(0);
  expect(readRun(folder).attempts[0].observation.kind).toBe("failed");
  expectEachCellOnce(folder, 1);
});

test("a dead delay line stops the run with its cause, keeping the finished cells", async () => {
  const { child, folder, records } = startRun({ rttMs: 30, replicates: 30 }, ["--lanes", "1"]);
  await expect.poll(records, PATIENT).toBeGreaterThan(0);
  const processes = descendantsOf(child.pid);
  process.kill((await findProcess(child.pid, /delay-line\/main/)).id, "SIGKILL");

  const { exitCode, stderr } = await child;
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("The delay line died")]);
  expect(readRun(folder).attempts.length).toBeGreaterThan(0);
  expect(stillRunning(processes)).toEqual([]);
});

test("the same command resumes after Ctrl-C, two of them, SIGKILL and a torn record, leaving nothing behind", async () => {
  const campaign = { rttMs: 40, replicates: 14 };
  const cwd = scratchFolder();
  for (const signals of [["SIGINT"], ["SIGINT", "SIGTERM"], ["SIGKILL"]]) {
    const { child, records, log } = startRun(campaign, ["--lanes", "2"], cwd);
    await expect.poll(records, PATIENT).toBeGreaterThan(records());
    await findProcess(child.pid, RANK);
    const processes = descendantsOf(child.pid);
    for (const signal of signals) process.kill(child.pid, signal);
    const { exitCode } = await child;
    expect(exitCode).toBe(signals[0] === "SIGKILL" ? undefined : 1);
    await expect.poll(() => stillRunning(processes), PATIENT).toEqual([]);
    appendFileSync(log, readFileSync(log).subarray(0, 100));
  }

  const { child, folder } = startRun(campaign, [], cwd);
  expect((await child).exitCode).toBe(0);
  expectEachCellOnce(folder, 14);
  expect(readdirSync(cwd).sort()).toEqual(["campaign.yaml", "run"]);
});

/** Runs a shell script with mounts of its own. `$@` is mpiwan. */
const withOwnMounts = (script, cwd) =>
  execa(
    "unshare",
    [
      ...(process.getuid() === 0 ? [] : ["--map-current-user", "--keep-caps"]),
      "--mount",
      "sh",
      "-ec",
      script,
      "sh",
      process.execPath,
      CLI,
    ],
    { cwd, reject: false },
  );

test("a full disk stops the run with its cause, and the run goes on once there is room", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "campaign.yaml"), JSON.stringify({ ...SMALL, rttMs: 0, replicates: 10 }));
  const script =
    'mkdir disk; mount -t tmpfs -o size=20k tmpfs disk; "$@" run campaign.yaml --out disk/run || echo "status $?"; cp -r disk/run .';

  const { stdout, stderr } = await withOwnMounts(script, cwd);

  expect([stdout, stderr]).toEqual(["status 1", expect.stringMatching(/Can't write to disk\/run: ENOSPC/)]);
  expect(readRun(join(cwd, "run")).attempts.length).toBeGreaterThan(0);
  expect((await mpiwan(["run", "campaign.yaml", "--out", "run"], { cwd })).exitCode).toBe(0);
  expectEachCellOnce(join(cwd, "run"), 10);
});

test("a folder that can't be written is named before anything is measured", async () => {
  const script = 'mkdir disk; mount -t tmpfs -o ro tmpfs disk; "$@" run paper --out disk/run';
  const { exitCode, stderr } = await withOwnMounts(script, scratchFolder());
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^mpiwan: Can't write to disk\/run: E/)]);
});

test("where namespaces or programs are missing, it says what to do", async () => {
  const cwd = scratchFolder();
  const { exitCode, stderr } = await mpiwan(["run", "demo"], { cwd, env: { PATH: "/nonexistent" } });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/needs .*mpirun.*apt-get install .*openmpi-bin/)]);
});

test("an ordinary user needs no root where /dev/net/tun is open to users", async () => {
  const cwd = scratchFolder();
  chmodSync(cwd, 0o777);
  writeFileSync(join(cwd, "campaign.yaml"), JSON.stringify({ ...SMALL, rttMs: 20, lossPercent: 5 }));
  // As root, the test becomes `nobody`, with a device node and views of the package and of Node that only it sees.
  const asNobody = `
    mkdir dev package node; mount -t tmpfs -o dev tmpfs dev; mknod -m 666 dev/tun c 10 200; mount --bind dev/tun /dev/net/tun
    mount --rbind "\${2%/dist/*}" package; mount --rbind "\${1%/bin/*}" node
    set -- setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups env HOME="$PWD" node/bin/node package/dist/harness/cli/main.js`;

  const { exitCode, stderr } = await withOwnMounts(
    `${process.getuid() === 0 ? asNobody : ""}\n"$@" run campaign.yaml --out run`,
    cwd,
  );

  expect(exitCode, stderr).toBe(0);
  expect(execFileSync("stat", ["-c", "%u", join(cwd, "run")], { encoding: "utf8" })).not.toBe("0\n");
  expect(repeatRows(readRun(join(cwd, "run")))[9]).toMatchObject({ repeat: 10, congestion_control: "cubic" });
});
