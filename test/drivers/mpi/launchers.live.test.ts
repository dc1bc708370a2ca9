import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCommand } from "../../../drivers/host/run-command.ts";
import { runCampaign } from "../../../harness/campaign/run-campaign.ts";
import { cellResults, readRun } from "../../../harness/store/read-run.ts";
import { repeatRows } from "../../../harness/store/rows.ts";
import { exposedTestbed } from "../../exposed-testbed.ts";
import { scratchFolder } from "../../run-cli.ts";

/** Writes an inventory of the exposed testbed's hosts and these links into its folder. */
function writeInventory({ folder, hosts }, links) {
  const file = join(folder, "inventory.yaml");
  writeFileSync(file, JSON.stringify({ stateDir: join(folder, "state"), hosts, links }));
}

/** The link between one of the exposed testbed's pairs, with no emulator unless `more` names one. */
const linkOfPair = (pair, more = {}) => ({
  between: [`local${pair}a`, `local${pair}b`],
  emulator: { driver: "none" },
  ...more,
});

async function measure(campaign, folder, links) {
  const out = join(folder, "run");
  const inventory = join(folder, "inventory.yaml");
  await runCampaign({ name: "stacks", messageBytes: 1024, repeats: 6, ...campaign }, { out, inventory, links });
  const run = readRun(out);
  const unmeasured = cellResults(run).filter(({ valid }) => !valid);
  expect(unmeasured.map(({ attempts }) => attempts.at(-1).verdict.faults)).toEqual([]);
  return { run, rows: repeatRows(run) };
}

const medianMs = (rows) => 1000 * rows.map(({ seconds }) => seconds).sort((a, b) => a - b)[rows.length >> 1];

test("under MPICH, named on a host that has Open MPI too, a small message takes half the RTT", async () => {
  const folder = scratchFolder();
  writeInventory({ folder, hosts: {} }, { local: { emulator: { driver: "local" }, mpi: { launcher: "mpich" } } });
  const { run, rows } = await measure({ rttMs: [20, 60], congestionControl: "cubic" }, folder, ["local"]);

  expect(run.manifest.links[0].hosts.map(({ mpi }) => mpi.split(" ")[0])).toEqual(["MPICH", "MPICH"]);
  for (const rttMs of [20, 60]) {
    expect(Math.abs(medianMs(rows.filter((row) => row.rtt_ms === rttMs)) - rttMs / 2)).toBeLessThan(1);
  }
  // The launcher's own connection is not taken for MPI's.
  const ranks = cellResults(run).flatMap(({ valid }) => valid.observation.ranks);
  expect(ranks.map(({ tcpAfter }) => tcpAfter.length)).toEqual([1, 1, 1, 1]);
  // A spinning rank would have a few long turns on a CPU; a sleeping one has at least one for every other call.
  expect(Math.min(...ranks.map(({ cpuTurns }) => cpuTurns))).toBeGreaterThanOrEqual(3);
});

/** Starts slurmctld and both slurmd on the first pair, whose nodes are named in the other order than their hosts. */
async function startSlurm({ testbed, folder, hosts }) {
  const [first, second] = testbed.pairs[0].hosts;
  const [user, config] = [userInfo().username, join(folder, "slurm.conf")];
  const settings = `ClusterName=test SlurmctldHost=local0a(10.77.1.1) SlurmUser=${user} SlurmdUser=${user}
    AuthType=auth/none CredType=cred/none ProctrackType=proctrack/linuxproc TaskPlugin=task/none MailProg=/bin/true
    SlurmdParameters=config_overrides StateSaveLocation=${folder}/state-of-slurm SlurmdSpoolDir=${folder}/spool-%n
    SlurmctldPidFile=${folder}/slurmctld.pid SlurmdPidFile=${folder}/%n.pid TmpFS=${folder}/tmp-%n
    JobCompType=jobcomp/filetxt JobCompLoc=${folder}/jobs`.split(/\s+/);
  const nodes = [
    "NodeName=node2 NodeHostname=local0a NodeAddr=10.77.1.1",
    "NodeName=node1 NodeHostname=local0b NodeAddr=10.77.1.2",
    "PartitionName=wan Nodes=ALL",
  ];
  writeFileSync(config, [...settings, ...nodes, ""].join("\n"));
  writeFileSync(join(folder, "cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
  for (const node of ["node1", "node2"]) mkdirSync(join(folder, `tmp-${node}`));
  const slurm = (...words) => ["env", `SLURM_CONF=${config}`, ...words];
  await first.spawn(slurm("slurmctld", "-D"));
  const until = (words, text) =>
    expect.poll(() => runCommand(first, slurm(...words)), { timeout: 60_000, interval: 100 }).toBe(text);
  await expect.poll(() => runCommand(first, ["ss", "-ltn"]), { timeout: 60_000 }).toContain(":6817");
  await first.spawn(slurm("slurmd", "-D", "-N", "node2"));
  await second.spawn(slurm("slurmd", "-D", "-N", "node1"));
  await until(["sinfo", "-h", "-o", "%D %T"], "2 idle");
  for (const host of Object.values(hosts)) host.setup += ` SLURM_CONF=${config}`;
  return { queueEmpties: () => until(["squeue", "-h"], "") };
}

test.each(["openmpi", "mpich"])("under Slurm, each cell of %s is a job, and none is left queued", async (stack) => {
  const site = await exposedTestbed();
  const { folder, testbed, hosts } = site;
  await testbed.pairs[0].emulator.setDelay({ addedRttMs: 30 });
  const { queueEmpties } = await startSlurm(site);
  writeFileSync(join(folder, "mpicc"), `#!/bin/sh\nexec mpicc.${stack} "$@"\n`, { mode: 0o755 });
  for (const host of Object.values(hosts)) host.setup += ` PATH=${folder}:$PATH`;
  const mpi = { launcher: "slurm", nodes: ["node2", "node1"], srunOptions: ["--partition=wan"] };
  writeInventory(site, { wan: linkOfPair(0, { mpi }) });

  const { run, rows } = await measure({ replicates: 2 }, folder, ["wan"]);

  expect(run.manifest.links[0].hosts[0].mpi.toLowerCase().replace(" ", "")).toContain(stack);
  expect(Math.abs(medianMs(rows) - 15)).toBeLessThan(1);
  await queueEmpties();
  expect(readFileSync(join(folder, "jobs"), "utf8").match(/Name=mpiwan .*Partition=wan/g).length).toBeGreaterThan(1);
});

test("two links share a campaign's cells, and each cell records the link that it crossed", async () => {
  const site = await exposedTestbed(2);
  const rttMs = { near: 20, far: 50 };
  await site.testbed.pairs[0].emulator.setDelay({ addedRttMs: rttMs.near });
  await site.testbed.pairs[1].emulator.setDelay({ addedRttMs: rttMs.far });
  writeInventory(site, { near: linkOfPair(0), far: linkOfPair(1) });

  const { run } = await measure({ replicates: 6 }, site.folder, ["near", "far"]);

  const attempts = cellResults(run).map(({ valid }) => valid);
  expect(attempts).toHaveLength(6);
  expect(new Set(attempts.map(({ link }) => link))).toEqual(new Set(["near", "far"]));
  for (const { link, observation } of attempts) {
    expect(Math.abs(Math.min(...observation.reading.rttSamplesMs) - rttMs[link])).toBeLessThan(5);
  }
});
