import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { endWithTest, expectEachCellOnce, IS_ROOT, PATIENT, site, TINY } from "./site.ts";

const PACKAGE = fileURLToPath(new URL("../../..", import.meta.url));
const MPIWAN = ["node/bin/node", "package/dist/harness/cli/main.js"];
const [ALICE, BOB, OUTSIDER] = [61_011, 61_012, 61_013];

/** The checkout and Node may lie where only root can look, and /dev/net/tun may be closed to users. */
const OWN_VIEW = `mount --rbind "$1" package; mount --rbind "\${2%/bin/*}" node; shift 2
  mount -t tmpfs -o dev tmpfs dev; mknod -m 666 dev/tun c 10 200; mount --bind dev/tun /dev/net/tun
  umask 077; exec setpriv "$@"`;

/** The state folder as the systemd unit makes it: the service's own, and open to its group, which holds Alice and Bob. */
function sharedSite() {
  const made = site({ service: { retryDelaySeconds: 0, retries: 10 } });
  const { folder, stateDir } = made;
  const account = `mpiwan-t${process.pid}`;
  execFileSync("useradd", ["--system", "--user-group", "--home-dir", stateDir, "--shell", "/bin/sh", account]);
  onTestFinished(() => void execFileSync("userdel", ["--force", account]));
  const [service, group] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, account])));
  fs.mkdirSync(stateDir, { mode: 0o750 });
  fs.chownSync(stateDir, service, group);
  for (const name of ["package", "node", "dev"]) fs.mkdirSync(join(folder, name));

  function as(uid, ...command) {
    const groups = uid === OUTSIDER ? ["--clear-groups"] : ["--groups", group];
    const identity = ["--reuid", uid, "--regid", uid === service ? group : uid, ...groups].map(String);
    const words = ["-m", "sh", "-ec", OWN_VIEW, "sh", PACKAGE, process.execPath, ...identity, ...command];
    const child = execa("unshare", words, { cwd: folder, reject: false, env: { HOME: stateDir } });
    return endWithTest(child);
  }
  const schedule = (uid, ...words) => as(uid, ...MPIWAN, "schedule", ...words, "--json");
  async function startService() {
    const child = as(service, ...MPIWAN, "serve");
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    await expect.poll(() => said, PATIENT).toContain("Serving");
    return { child, said: () => said };
  }
  return {
    ...made,
    as,
    schedule,
    service,
    startService,
    book: async (...words) => JSON.parse((await schedule(...words)).stdout),
  };
}

test.runIf(IS_ROOT)(
  "users can't touch each other's bookings, nor steer the service, which runs as its own user",
  async () => {
    const { as, schedule, book, startService, service, find, ended, fileOf, folder, stateDir } = sharedSite();
    const first = await startService();
    first.child.kill();
    await first.child;

    const reserved = await book(ALICE, "reserve", "--for", "1h");
    const campaign = await book(ALICE, "add", "tiny.yaml");
    expect(campaign).toMatchObject({ owner: `uid ${ALICE}`, service: "down", warnings: [], start: reserved.end });
    const original = fs.readFileSync(fileOf(campaign.id), "utf8");

    const refusals = await Promise.all([
      schedule(BOB, "cancel", campaign.id),
      as(BOB, ...MPIWAN, "run", "tiny.yaml"),
      as(BOB, ...MPIWAN, "serve"),
      schedule(OUTSIDER, "list"),
      as(BOB, "rm", "-f", fileOf(campaign.id)),
      as(BOB, "mv", fileOf(campaign.id), fileOf("00000000")),
      as(BOB, "truncate", "-s", "0", fileOf(campaign.id)),
      as(BOB, "touch", join(stateDir, "service", `${campaign.id}.${ALICE}.json`)),
      as(BOB, "ln", "-s", folder, join(stateDir, "runs", `${campaign.id}-tiny-u${ALICE}`)),
    ]);
    expect(refusals.map(({ exitCode }) => exitCode)).toEqual(Array(refusals.length).fill(1));
    expect(refusals[0].stderr).toContain("Only its owner or root");
    expect(refusals[1].stderr).toContain(`uid ${ALICE}'s reservation ${reserved.id}`);
    expect(fs.readFileSync(fileOf(campaign.id), "utf8")).toBe(original);

    // Bob writes bookings by hand: one with a command and a path in it for the time that Alice holds, and a link to hers.
    const now = { slots: [{ startMs: Date.now(), endMs: Date.now() + 600_000 }], earliestMs: 0, resources: [] };
    const name = "../../../escaped";
    const extras = { uid: ALICE, out: join(folder, "escaped"), hook: "touch escaped", inventory: "mine.yaml" };
    const forged = { ...JSON.parse(original), ...now, ...extras, id: "0000000b", name, campaign: { ...TINY, name } };
    fs.writeFileSync(join(folder, "forged.json"), JSON.stringify(forged));
    await as(BOB, "install", "-m", "644", "forged.json", fileOf("0000000b"));
    await as(BOB, "ln", "-s", fileOf(campaign.id), fileOf("0000000c"));

    const { said } = await startService();
    await expect
      .poll(() => find("0000000b"), PATIENT)
      .toMatchObject({ owner: `uid ${BOB}`, state: "waiting", start: campaign.end });
    await expect.poll(said, PATIENT).toContain("0000000c.json is not a booking: it is a symbolic link");

    expect((await schedule(ALICE, "cancel", reserved.id)).exitCode).toBe(0);
    const watched = await as(BOB, ...MPIWAN, "watch", campaign.id, "--json");
    expect([watched.exitCode, watched.stdout]).toEqual([0, expect.stringContaining('"type":"attempt-finished"')]);
    const runs = [await ended(campaign.id), await ended("0000000b")].map((booking) => booking.folder);
    for (const run of runs) expectEachCellOnce(run, 1);
    expect(new Set(fs.readdirSync(join(stateDir, "runs")).map((run) => join(stateDir, "runs", run)))).toEqual(
      new Set(runs),
    );
    expect(fs.statSync(runs[1]).uid).toBe(service);
    expect(execFileSync("find", [folder, "-name", "escaped"], { encoding: "utf8" })).toBe("");
    expect((await as(ALICE, "cat", join(runs[0], "attempts.jsonl"))).exitCode).toBe(0);
  },
);

test.runIf(IS_ROOT)("the service refuses a spool that an ordinary user made, who could empty it", async () => {
  const { as, book, service, stateDir } = sharedSite();
  fs.chmodSync(stateDir, 0o1777);
  await book(ALICE, "add", "tiny.yaml");
  expect((await book(BOB, "add", "tiny.yaml")).warnings).toEqual([expect.stringContaining(`belongs to uid ${ALICE}`)]);
  const { exitCode, stderr } = await as(service, ...MPIWAN, "serve");
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`belongs to uid ${ALICE}`)]);
});
