import { expect, test } from "vitest";
import { daemonLine } from "../../../drivers/mpi/launcher-shell.ts";
import { launcherName } from "../../../drivers/mpi/launchers.ts";
import { mpiSchema } from "../../../drivers/mpi/mpi-config.ts";
import { mpiName } from "../../../drivers/mpi/mpi-name.ts";

test.each([
  ["mpirun (Open MPI) 4.1.4 ", "Open MPI 4.1.4"],
  ["Open MPI v5.0.11, package: Open MPI conda Distribution, ident: 5.0.11", "Open MPI 5.0.11"],
  ["HYDRA build details: Version: 4.0.2 ", "MPICH 4.0.2"],
  ["MPICH Version: 4.0.2", "MPICH 4.0.2"],
  ["Intel(R) MPI Library for Linux* OS, Version 2021.17 Build 20251215", "Intel MPI 2021.17"],
  ["Intel(R) MPI Library 2021.17 for Linux* OS", "Intel MPI 2021.17"],
])("%s is %s", (banner, name) => expect(mpiName(banner)).toBe(name));

const end = (name, mpi, starters = {}) => ({
  host: { name },
  facts: { mpi },
  starters: { mpirunOf: mpi, ...starters },
});
const pair = (mpi, first = {}, second = first) => [end("a", mpi, first), end("b", mpi, second)];
const choose = (ends, config = {}) => launcherName(ends, mpiSchema.parse(config));

test("the launcher follows the MPI, and is Slurm's only inside one job, without mpirun, or on request", () => {
  const srun = { hasSrun: true };
  expect(choose(pair("Open MPI 5.0.3", srun))).toBe("openmpi");
  expect(choose(pair("Intel MPI 2021.17"))).toBe("mpich");
  expect(choose(pair("MPICH 4.0.2", { ...srun, slurmJob: "7" }))).toBe("slurm");
  expect(choose(pair("MPICH 4.0.2", { ...srun, slurmJob: "7" }, { ...srun, slurmJob: "8" }))).toBe("mpich");
  expect(choose(pair("MPICH 4.0.2", { ...srun, mpirunOf: undefined }))).toBe("slurm");
  expect(choose(pair("MPICH 4.0.2", srun), { srunOptions: ["--partition=wan"] })).toBe("slurm");
});

test("hosts whose MPI could not start together are refused, by name", () => {
  expect(() => choose([end("a", "Open MPI 4.1.4"), end("b", "Open MPI 5.0.3")])).toThrow("but b has Open MPI 5.0.3");
  expect(choose([end("a", "Open MPI 4.1.4"), end("b", "Open MPI 4.1.6")])).toBe("openmpi");
  expect(() => choose(pair("MPICH 4.0.2", {}, { mpirunOf: "Open MPI 4.1.4" }))).toThrow(/^b: mpicc belongs to MPICH/);
  expect(() => choose(pair("MPICH 4.0.2"), { launcher: "openmpi" })).toThrow("can't start MPICH 4.0.2");
  expect(() => choose(pair("MPICH 4.0.2"), { launcher: "slurm" })).toThrow("srun is not on the PATH");
});

test.each([
  ['( test ! -r ./.profile || . ./.profile;  orted -mca ess "env" )', "orted"],
  [
    'set path = ( /site/bin $path ) ; setenv LD_LIBRARY_PATH /site/lib ; /site/bin/orted -mca ess "env"',
    "/site/bin/orted",
  ],
  ['PRTE_PREFIX=/site;export PRTE_PREFIX;/site/bin/prted -mca ess "env"', "/site/bin/prted"],
])("a daemon is started without the launcher's guess at the login shell: %s", (request, program) => {
  expect(daemonLine(request)).toMatch(new RegExp(`^daemon=${program};.*"\\$daemon" -mca ess "env"$`));
});
