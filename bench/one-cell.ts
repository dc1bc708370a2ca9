import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { quote } from "../drivers/host/quote.ts";
import { exposeLogins, type ExposedLogins } from "../drivers/local-testbed/expose-logins.ts";
import {
  CONTROL_INTERFACE,
  controlAddress,
  DATA_INTERFACE,
  HOST_KEY,
  PRIVATE_FOLDER,
} from "../drivers/local-testbed/layout.ts";
import { startLocalTestbed, type LocalTestbed } from "../drivers/local-testbed/local-testbed.ts";
import { formatTable } from "../harness/cli/print.ts";
import { shippedPath } from "../harness/records/shipped.ts";

const [MESSAGE_BYTES, REPEATS] = [32_768, 10];
const CASES = [
  { rttMs: 0, cells: 1 },
  { rttMs: 0, cells: 10 },
  { rttMs: 93, cells: 1 },
  { rttMs: 93, cells: 3 },
];
/** The least that it takes: three pings, and two waits of just over half a round trip for the link to empty. */
const VERIFYING_TRIPS = 4.1;
const TRIALS = 3;

async function medianSeconds(work: () => Promise<unknown>): Promise<number> {
  const seconds: number[] = [];
  for (let trial = 0; trial < TRIALS; trial++) {
    const began = performance.now();
    await work();
    seconds.push((performance.now() - began) / 1000);
  }
  return seconds.sort((a, b) => a - b)[TRIALS >> 1]!;
}

/** By hand, mpirun logs in to the second host itself, so that host needs a listening sshd. Returns a cell's command. */
async function prepareByHand(testbed: LocalTestbed, logins: ExposedLogins, folder: string): Promise<string[]> {
  const [peer, program, { sshConfig, knownHosts, identityFile }] = [
    controlAddress(1),
    join(folder, "sendrecv"),
    logins,
  ];
  const listen = `-D -f ${PRIVATE_FOLDER}/sshd_config -o ListenAddress=${peer}:2222 -o PidFile=none`;
  await testbed.pairs[0]!.hosts[1].spawn(["sh", "-c", `exec "$(command -v sshd)" ${listen}`]);
  appendFileSync(knownHosts, `[${peer}]:2222 ${readFileSync(testbed.outsidePath(`${HOST_KEY}.pub`), "utf8")}`);
  appendFileSync(
    sshConfig,
    `Host ${peer}\nPort 2222\nIdentityFile ${identityFile}\nUserKnownHostsFile ${knownHosts}\n`,
  );
  await execa("mpicc", ["-O2", "-o", program, shippedPath("bench/by-hand/sendrecv.c")]);
  const settings = Object.entries({
    pml: "ob1",
    btl: "tcp,self",
    btl_tcp_if_include: DATA_INTERFACE,
    oob_tcp_if_include: CONTROL_INTERFACE,
    plm_rsh_agent: `ssh -F ${sshConfig}`,
  }).flatMap((setting) => ["--mca", ...setting]);
  const mpirun = ["mpirun", "--allow-run-as-root", "--bind-to", "none", "-H", `localhost,${peer}`, ...settings];
  return ["-F", sshConfig, "local0a", quote(...mpirun, program, String(MESSAGE_BYTES), String(REPEATS))];
}

/** Whole processes: `mpiwan run` of some cells, against as many `ssh HOST mpirun …`, on the same two hosts. */
export async function run(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "mpiwan-bench-"));
  using _removal = { [Symbol.dispose]: () => rmSync(folder, { recursive: true }) };
  await using testbed = await startLocalTestbed(1);
  using logins = await exposeLogins(testbed, folder);
  const sshWords = await prepareByHand(testbed, logins, folder);
  const between = Object.keys(logins.ports);
  const host = (ssh: string) => [ssh, { ssh, sshConfig: logins.sshConfig, dataInterface: DATA_INTERFACE }] as const;
  const links = { wan: { between, emulator: { driver: "none" } } };
  const inventory = { stateDir: join(folder, "state"), hosts: Object.fromEntries(between.map(host)), links };
  writeFileSync(join(folder, "inventory.yaml"), JSON.stringify(inventory));

  const rows = [["RTT ms", "cells", "by hand s", "mpiwan s", "of it verifying s", "ratio", "target 1x"]];
  for (const { rttMs, cells } of CASES) {
    await testbed.pairs[0]!.emulator.setDelay({ addedRttMs: rttMs });
    const campaign = { name: "bench", messageBytes: MESSAGE_BYTES, repeats: REPEATS, replicates: cells };
    writeFileSync(join(folder, "bench.yaml"), JSON.stringify(campaign));
    const ours = await medianSeconds(() => {
      const out = mkdtempSync(join(folder, "run-"));
      const words = [shippedPath("dist/harness/cli/main.js"), "run", "bench.yaml", "--out", out];
      return execa(process.execPath, words, { cwd: folder });
    });
    const byHand = await medianSeconds(async () => {
      for (let cell = 0; cell < cells; cell++) await execa("ssh", sshWords, { stdin: "ignore" });
    });
    const verifying = (cells * VERIFYING_TRIPS * rttMs) / 1000;
    const ratio = byHand / (ours - verifying);
    const figures = [byHand, ours, verifying].map((seconds) => seconds.toFixed(2));
    rows.push([String(rttMs), String(cells), ...figures, `${ratio.toPrecision(2)}x`, ratio >= 1 ? "met" : "missed"]);
  }
  console.log(formatTable(rows, 0));
}
