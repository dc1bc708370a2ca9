import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { quote } from "../drivers/host/quote.ts";
import { runCommand } from "../drivers/host/run-command.ts";
import * as layout from "../drivers/local-testbed/layout.ts";
import { startLocalTestbed, type LocalTestbed } from "../drivers/local-testbed/local-testbed.ts";
import { runCampaign } from "../harness/campaign/run-campaign.ts";
import { shippedPath } from "../harness/records/shipped.ts";

const CELLS = 12;
const { CONTROL_INTERFACE: controlInterface, DATA_INTERFACE: dataInterface } = layout;
const PEER = layout.controlAddress(1);

/** Gives the testbed's two hosts loopback ports and an ssh config, as a real site's have. */
async function writeSshConfig({ outsidePath }: LocalTestbed, folder: string): Promise<string> {
  const [config, knownHosts, key] = [join(folder, "ssh_config"), join(folder, "known_hosts"), join(folder, "key")];
  const entries = layout.ENDS.map(async (end) => {
    const server = createServer({ noDelay: true }, (client) => {
      const sshd = connect(outsidePath(layout.sshSocket(0, end))).on("error", () => client.destroy());
      client
        .on("error", () => sshd.destroy())
        .pipe(sshd)
        .pipe(client);
    });
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    return `Host ${"ab"[end]}\nHostName 127.0.0.1\nPort ${(server.address() as AddressInfo).port}\n`;
  });
  writeFileSync(key, readFileSync(outsidePath(layout.USER_KEY)), { mode: 0o600 });
  writeFileSync(knownHosts, `* ${readFileSync(outsidePath(`${layout.HOST_KEY}.pub`), "utf8")}`);
  const shared = `Host *\nIdentityFile ${key}\nUserKnownHostsFile ${knownHosts}\n`;
  writeFileSync(config, [...(await Promise.all(entries)), shared].join(""));
  return config;
}

/** With no delay and hardly a drop, all of the time from one cell's end to the next one's is overhead. */
async function harnessSeconds(folder: string, sshConfig: string, emulator: { driver: string }): Promise<number> {
  const host = (ssh: string) => ({ ssh, sshConfig, dataInterface, controlInterface, setup: "export MPIWAN_SLEEP=1" });
  const [inventory, links] = [join(folder, "inventory.yaml"), { wan: { between: ["a", "b"], emulator } }];
  writeFileSync(inventory, JSON.stringify({ stateDir: folder, hosts: { a: host("a"), b: host("b") }, links }));
  const condition = emulator.driver === "none" ? {} : { rttMs: [0], lossPercent: [0.05] };
  let [began, ended] = [0, 0];
  const { progress } = await runCampaign(
    { name: "overhead", replicates: CELLS, ...condition },
    {
      inventory,
      out: join(folder, emulator.driver),
      onEvent({ type }) {
        if (type === "link-opened") began = performance.now();
        if (type === "attempt-finished") ended = performance.now();
      },
    },
  );
  if (progress.valid !== CELLS) throw new Error(`Only ${progress.valid} of ${CELLS} cells were valid.`);
  return (ended - began) / 1000 / CELLS;
}

async function byHandSeconds({ pairs }: LocalTestbed, folder: string, sshConfig: string): Promise<number> {
  const [first, second] = pairs[0]!.hosts;
  const program = join(folder, "sendrecv");
  const sshd = `exec "$(command -v sshd)" -D -f ${layout.PRIVATE_FOLDER}/sshd_config -o ListenAddress=${PEER} -o PidFile=none`;
  await using _sshd = await second.spawn(["sh", "-c", sshd]);
  await runCommand(first, ["mpicc", "-O1", "-o", program, shippedPath("bench/sendrecv.c")]);
  const settings = {
    pml: "ob1",
    btl: "tcp,self",
    btl_tcp_if_include: dataInterface,
    oob_tcp_if_include: controlInterface,
    plm_rsh_agent: `ssh -F ${sshConfig}`,
  };
  const mca = Object.entries(settings).flatMap((setting) => ["--mca", ...setting]);
  const mpirun = quote(
    "mpirun",
    "--allow-run-as-root",
    "--bind-to",
    "none",
    ...mca,
    "-H",
    `localhost,${PEER}`,
    program,
  );
  const began = performance.now();
  for (let cell = 0; cell < CELLS; cell++) await execa("ssh", ["-n", "-F", sshConfig, "a", mpirun]);
  return (performance.now() - began) / 1000 / CELLS;
}

/** What a cell costs on one serial link, beside starting its job with ssh and mpirun. */
export async function run(): Promise<void> {
  await using testbed = await startLocalTestbed(1);
  const folder = mkdtempSync(join(tmpdir(), "mpiwan-bench-"));
  try {
    const sshConfig = await writeSshConfig(testbed, folder);
    const byHand = await byHandSeconds(testbed, folder, sshConfig);
    console.log(`ssh and mpirun by hand: ${byHand.toFixed(2)} s a cell`);
    for (const driver of ["none", "netem"]) {
      const seconds = await harnessSeconds(folder, sshConfig, { driver });
      console.log(
        `${driver}: ${seconds.toFixed(2)} s a cell, target 1 s ${seconds <= 1 ? "met" : "missed"}; ` +
          `${(byHand / seconds).toFixed(1)}x as fast as by hand, target 1x ${seconds <= byHand ? "met" : "missed"}`,
      );
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
