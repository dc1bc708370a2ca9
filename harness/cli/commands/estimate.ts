import { type Command, Option } from "commander";
import { InputError } from "../../records/input-error.ts";
import type { Estimate } from "../../site-pair/estimate.ts";
import { integerFrom, numberFrom } from "../arguments.ts";
import { interruptSignal } from "../interrupt.ts";
import { budgetSeconds, cellsText, estimateText } from "../print-estimate.ts";
import { globalOptions, printNote, printResult } from "../print.ts";

interface Options {
  readonly from?: string;
  readonly model?: string;
  readonly timingOnly?: boolean;
  readonly members?: boolean;
  readonly capacityMbps?: number;
  readonly interface?: string;
  readonly budget?: number;
  readonly maxMegabytes?: number;
  readonly transport?: "mpi" | "tcp";
  readonly port?: number;
  readonly addresses?: string;
  readonly congestionControl?: string;
  readonly out?: string;
}

const PROBING = ["interface", "budget", "maxMegabytes", "transport", "port", "addresses", "congestionControl", "out"];

async function estimate(first: string | undefined, second: string | undefined, options: Options, command: Command) {
  const { from, model, timingOnly, members = false, transport, port, congestionControl, out } = options;
  const show = async (found: Estimate): Promise<void> => {
    const { withThroughput } = await import("../../site-pair/with-throughput.ts");
    printResult(command, withThroughput(found, options.capacityMbps), (result) => estimateText(result, members));
  };
  if (from !== undefined && first === undefined) {
    const { estimateFrom } = await import("../../site-pair/estimate-from.ts");
    const found = estimateFrom(from, { model, timingOnly });
    return "cells" in found ? printResult(command, found, () => cellsText(found, members)) : show(found);
  }
  if (from !== undefined || first === undefined || second === undefined)
    throw new InputError("Expected either two hosts, or --from with a run or a file.");
  const signal = interruptSignal();
  const { estimatePair } = await import("../../site-pair/estimate-pair.ts");
  const result = await estimatePair(first, second, {
    model,
    timingOnly,
    transport,
    port,
    congestionControl,
    out,
    signal,
    inventory: globalOptions(command).inventory,
    interfaces: options.interface?.split(","),
    addresses: options.addresses?.split(",") as [string, string] | undefined,
    budgetSeconds: options.budget,
    capMegabytes: options.maxMegabytes,
    // On a busy machine, loading the program takes seconds too.
    beganMs: 0,
    onNotice: printNote,
  });
  return show(result);
}

export function declare(program: Command): void {
  program
    .command("estimate")
    .description("estimate the RTT and loss between two hosts in one short probe")
    .argument("[host-a]", "an inventory's host, or anything that ssh accepts")
    .argument("[host-b]")
    .option("--interface <name>", "the interface that joins the hosts; A,B if their names differ")
    .option("--budget <time>", "how long to probe (default: 20s)", budgetSeconds)
    .option("--max-megabytes <number>", "put no more than this on the link (default: 0.32 a second)", numberFrom(0.2))
    .addOption(new Option("--transport <kind>", "(default: mpi if it starts, else tcp)").choices(["mpi", "tcp"]))
    .option("--port <number>", "for tcp: a port that is open on either host (default: any)", integerFrom(1, 65_535))
    .option("--addresses <a,b>", "for tcp behind NAT: the IPv4 addresses at which the hosts reach each other")
    .option("--congestion-control <name>", "(default: the hosts' own)")
    .option("--out <run>", "where to store the probe (default: a new folder in runs/)")
    .addOption(
      new Option(
        "--from <run|file>",
        "read a stored probe, a run, a list of times, or IMB's or OSU's output",
      ).conflicts(PROBING),
    )
    .option("--timing-only", "use times alone, without the sockets' TCP counters")
    .option("--model <file>", "a model made by calibrate (default: the shipped one)")
    .option("--members", "show each learner's and each fuser's estimate")
    .option("--capacity-mbps <number>", "the path's capacity, for the expected throughput", numberFrom(0.001, 1e7))
    .action(estimate);
}
