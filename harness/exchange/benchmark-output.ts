import { stripVTControlCharacters } from "node:util";
import type { TimeKind } from "../records/imported.ts";
import { InputError } from "../records/input-error.ts";

/** One row of a benchmark's table. */
export interface LoopMean {
  readonly timeKind: Exclude<TimeKind, "call">;
  readonly messageBytes: number;
  /** As printed: half a round trip, whatever the kind. */
  readonly seconds: number;
  /** How many calls the mean covers; osu_latency does not say. */
  readonly calls?: number | undefined;
}

export interface BenchmarkOutput {
  readonly means: readonly LoopMean[];
  /** What was left out, and why. */
  readonly notes: readonly string[];
}

interface Section {
  readonly title: string;
  readonly lines: { readonly number: number; readonly text: string }[];
}

/** What `mpirun --tag-output`, `mpiexec -l` and `srun -l` put before each line. */
const RANK_LABEL = /^\s*(?:\[[\d,]+\](?:<stdout>:)?|\d+:(?=\s|$))/;
const TITLE = /^#\s*(?:Benchmarking\s+(\S+)|(OSU\s.{0,80}?\bTest)\b)/i;
const OSU_LATENCY = /^OSU MPI(-\w+)? Latency Test$/i;
/** Both tools print two decimals, so a time with fewer was cut short. */
const TIME = /^\d{1,15}\.\d{2,}$/;

function splitSections(text: string): Section[] {
  const sections: Section[] = [];
  text.split(/\r\n?|\n/).forEach((raw, index) => {
    const line = stripVTControlCharacters(raw).replace(RANK_LABEL, "").trim().replace(/\s+/g, " ");
    const [, imb, osu] = TITLE.exec(line) ?? [];
    if (imb ?? osu) sections.push({ title: (imb ?? osu)!, lines: [] });
    else sections.at(-1)?.lines.push({ number: index + 1, text: line });
  });
  return sections;
}

interface Layout {
  readonly timeKind: LoopMean["timeKind"];
  readonly leastFields: number;
  readonly timeField: number;
}

/** Where a section's rows keep their time, or what to call a section that has no use here. */
function layoutOf({ title, lines }: Section): Layout | string {
  if (OSU_LATENCY.test(title)) {
    const inMicroseconds = lines.some(({ text }) => /^# ?Size (Avg )?Latency ?\(us\)/i.test(text));
    return inMicroseconds ? { timeKind: "osu-latency", leastFields: 2, timeField: 1 } : `${title} with no header in us`;
  }
  if (!/^(pingpong|sendrecv)$/i.test(title)) return title;
  // With more processes, Sendrecv is a ring over several links.
  const processes = lines.map(({ text }) => /^# ?#processes ?= ?(\d+)/i.exec(text)?.[1]).find(Boolean);
  if (processes !== "2") return `${title} on ${processes ?? "an unstated number of"} processes`;
  const header = lines.find(({ text }) => /^#bytes /i.test(text))?.text.split(" ") ?? [];
  const timeField = header.findIndex((name) => /^t(_avg)?\[usec\]$/i.test(name));
  if (timeField < 0) return `${title} with no header in usec`;
  return { timeKind: /^s/i.test(title) ? "imb-sendrecv" : "imb-pingpong", leastFields: header.length, timeField };
}

function readRows({ title, lines }: Section, layout: Layout, source: string, notes: string[]): LoopMean[] {
  const { timeKind, leastFields, timeField } = layout;
  const means: LoopMean[] = [];
  for (const { number, text } of lines) {
    const fields = text.split(" ");
    // Launchers and batch systems write their own lines among and after the rows.
    if (!/^\d{1,10}$/.test(fields[0]!) || /^(?!time-out|out-of-mem|int-overflow)\p{L}/iu.test(fields[1] ?? ""))
      continue;
    const messageBytes = Number(fields[0]);
    const calls = timeKind === "osu-latency" ? undefined : Number(fields[1]);
    const whole = fields.length >= leastFields && TIME.test(fields[timeField]!) && !Number.isNaN(calls);
    const failed = fields.includes("Fail");
    if (whole && !failed) {
      means.push({ timeKind, messageBytes, seconds: Number(`${fields[timeField]}e-6`), calls });
    } else {
      const cause = failed ? "failed validation" : /^[a-z-]+/i.exec(fields[1] ?? "")?.[0];
      notes.push(`${source}:${number}: ${title} has no time for ${messageBytes} bytes (${cause ?? "a broken row"}).`);
    }
  }
  return means;
}

/**
 * Reads the two-process PingPong and Sendrecv tables of Intel MPI Benchmarks, and osu_latency's table.
 * Gives nothing for a text that neither tool wrote, and refuses one of theirs that has no such table.
 */
export function parseBenchmarkOutput(text: string, source: string): BenchmarkOutput | undefined {
  if (!/Benchmarking|OSU/i.test(text)) return undefined;
  const sections = splitSections(text);
  // A table's title may start with the same words.
  if (!sections.some(({ lines }) => lines.some(({ text: line }) => /^# ?(bytes|size|repetitions)\b/i.test(line)))) {
    return undefined;
  }
  const notes: string[] = [];
  const others = new Set<string>();
  const means = sections.flatMap((section) => {
    const layout = layoutOf(section);
    if (typeof layout !== "string") return readRows(section, layout, source, notes);
    others.add(layout);
    return [];
  });
  const named = [...others].slice(0, 30).join(", ");
  if (means.length === 0) {
    const wanted = "rows of IMB PingPong or Sendrecv on 2 processes, or of osu_latency";
    throw new InputError(
      [`${source}: expected ${wanted}, got ${named ? `only ${named}` : "none"}.`, ...notes.slice(0, 5)].join("\n"),
    );
  }
  return { means, notes: named ? [...notes, `${source}: left out the tables of ${named}.`] : notes };
}
