import { expect, test } from "vitest";
import { startLocalTestbed } from "../../../drivers/local-testbed/local-testbed.ts";
import { preparePair } from "../../../drivers/mpi/prepare-pair.ts";

/** The testbed's sshd is behind a Unix socket, so it has no address of its own to tell. */
const enteredAt = (host, address) => ({
  ...host,
  spawn: (command) => host.spawn(["env", `SSH_CONNECTION=192.0.2.1 50000 ${address} 22`, ...command]),
});
const paths = (ends) => ends.map(({ facts, controlInterfaces }) => [facts.dataAddress, ...controlInterfaces].join(" "));

test("two hosts meet on the network that SSH came in by, or on the named one, and are never left to a guess", async () => {
  await using testbed = await startLocalTestbed(1);
  const [first, second] = testbed.pairs[0].hosts;
  const prepare = (hosts, interfaces?) => preparePair(hosts, { transport: "mpi", interfaces });

  expect(paths(await prepare([first, enteredAt(second, "10.77.0.2")]))).toEqual(["10.77.0.1 wan", "10.77.0.2 wan"]);
  expect(paths(await prepare([enteredAt(first, "10.77.1.1"), second]))).toEqual(["10.77.1.1 mgmt", "10.77.1.2 mgmt"]);
  expect(paths(await prepare([first, enteredAt(second, "10.77.1.2")], ["wan", undefined]))).toEqual([
    "10.77.0.1 wan",
    "10.77.0.2 wan",
  ]);
  await expect(prepare([first, second])).rejects.toThrow(/which network joins.*wan \(10.77.0.1\).*--interface/);
  await expect(prepare([first, second], ["eth9", "wan"])).rejects.toThrow("no interface eth9 is up");
  await expect(prepare([first, first], ["wan", "wan"])).rejects.toThrow("Expected two different hosts");
});
