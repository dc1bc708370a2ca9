import type { Command } from "commander";
import type { Characterisation } from "../../doctor/characterise.ts";
import type { Check } from "../../doctor/checklist.ts";
import type { Diagnosis } from "../../doctor/doctor.ts";
import { interruptSignal } from "../interrupt.ts";
import { formatTable, globalOptions, printNote, printResult } from "../print.ts";

interface Options {
  readonly link?: string;
  readonly characterise?: boolean;
  readonly out?: string;
}

function checkRows({ status, subject, topic, message, fix }: Check): string[][] {
  const lines = [...message.split("\n"), ...(fix ? [`Fix: ${fix}`] : [])];
  const heading = [status === "ok" ? status : status.toUpperCase(), subject, topic];
  return lines.map((line, at) => [...(at === 0 ? heading : ["", "", ""]), line]);
}

function histograms({ losses }: Characterisation): string[] {
  if (!losses[0]) return [];
  const header = ["gaps from (packets)", ...losses[0].gaps.histogram.map(({ fromPackets }) => String(fromPackets))];
  const rows = losses.map(({ distribution, direction, gaps }) => [
    `${distribution} ${direction}`,
    ...gaps.histogram.map(({ count }) => String(count)),
  ]);
  return [formatTable([header, ...rows])];
}

function asText({ link, healthy, checks, characterisation, reportFile }: Diagnosis): string {
  const count = (wanted: Check["status"]): number => checks.filter(({ status }) => status === wanted).length;
  return [
    formatTable(checks.flatMap(checkRows), 4),
    ...(characterisation ? histograms(characterisation) : []),
    ...(reportFile ? [`Saved ${reportFile}, without secrets, addresses or account names.`] : []),
    healthy
      ? `Link ${link} is ready${count("warning") > 0 ? `, with ${count("warning")} warning(s)` : ""}.`
      : `Link ${link} has ${count("fault")} fault(s). Checks that depend on those were left out, so run this again.`,
  ].join("\n\n");
}

export function declare(program: Command): void {
  program
    .command("doctor")
    .description("check a link's hosts, MPI, emulator and path, and say how to fix each fault")
    .option("--link <name>", "the link to check")
    .option("--characterise", "also measure the emulator's delay each way and its loss laws, and save a bug report")
    .option("--out <file>", "the bug report (default: characterise-LINK.json)")
    .action(async (options: Options, command: Command) => {
      const signal = interruptSignal();
      const { diagnoseLink } = await import("../../doctor/doctor.ts");
      const { inventory } = globalOptions(command);
      const onCheck = ({ subject, topic }: Check): void => printNote(`Checked ${subject}: ${topic}`);
      const characterise = options.characterise ?? options.out !== undefined;
      const progress = process.stderr.isTTY ? onCheck : undefined;
      const diagnosis = await diagnoseLink({ ...options, characterise, inventory, signal, onCheck: progress });
      printResult(command, diagnosis, asText);
      if (!diagnosis.healthy) process.exitCode = 1;
    });
}
