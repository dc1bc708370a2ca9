import { median } from "../../../estimators/linalg/statistics.ts";
import type { RepeatRow } from "../../store/rows.ts";
import type { Axis, Figure, Layer } from "../page/figure.ts";
import { ascending, formatBytes, stated } from "../wording.ts";
import { bandsOf, groupedBy, MOST_GRID_VALUES, thinned, thinningNote, type Subject } from "./subject.ts";

const MOST_PANELS = 24;
const MOST_LARGE_DOTS = 100;
const TIME_KIND_NAMES = {
  call: "MPI_Sendrecv",
  "imb-sendrecv": "IMB Sendrecv",
  "imb-pingpong": "IMB PingPong",
  "osu-latency": "osu_latency",
};

/** Names a repeat's panel by its distribution and by the other settings that vary, as long as the panels stay few. */
function panelNamer(repeats: readonly RepeatRow[]): (row: RepeatRow) => string {
  const settings: ((row: RepeatRow) => string | undefined)[] = [
    (row) => TIME_KIND_NAMES[row.time_kind],
    (row) => row.congestion_control,
    (row) => (row.time_kind === "call" && row.message_bytes !== undefined ? formatBytes(row.message_bytes) : undefined),
    (row) => row.loss_direction,
    (row) => (row.rate_mbps === undefined ? undefined : `${row.rate_mbps} Mb/s`),
    (row) => (row.jitter_ms === undefined ? undefined : `±${row.jitter_ms} ms`),
  ];
  let panels = stated(repeats.map((row) => row.distribution)).length || 1;
  const varying = settings.filter((setting) => {
    const values = new Set(repeats.map(setting)).size;
    return values > 1 && panels * values <= MOST_PANELS && (panels *= values);
  });
  return (row) => stated([row.distribution, ...varying.map((setting) => setting(row))]).join(", ");
}

/** Execution times against each setting that the run varies, and in the order of the paper's index. */
export function timeFigures(subject: Subject): Figure[] {
  const { repeats, note } = subject;
  if (repeats.length === 0) return [];
  const panelOf = panelNamer(repeats);
  const [rtts, losses, sizes] = (["rtt_ms", "loss_percent", "message_bytes"] as const).map((key) =>
    ascending(repeats.map((row) => row[key])),
  ) as [number[], number[], number[]];
  const [rttBands, lossBands] = [bandsOf(rtts, "ms"), bandsOf(losses, "% loss")];
  const counts = new Map<string, number>();
  const all = repeats.map((row) => {
    const panel = panelOf(row);
    const { rtt_ms, loss_percent, message_bytes, seconds, censored } = row;
    const index = counts.set(panel, (counts.get(panel) ?? 0) + 1).get(panel)!;
    return {
      panel,
      index,
      rtt_ms,
      loss_percent,
      message_bytes,
      seconds,
      censored,
      loss: lossBands.labelOf(loss_percent),
    };
  });
  const data = thinned(all, subject);
  const loops = repeats.some((row) => row.time_kind !== "call");
  const y: Axis = { label: loops ? "Mean time in a loop (s)" : "MPI_Sendrecv time (s)", scale: "log" };
  const common = { kind: "figure", note, y, panels: "panel", colorOrder: lossBands.labels } as const;
  const dots = `A dot is ${loops ? "a benchmark's loop mean" : "one call, timed as the mean of both ranks"}.${thinningNote(subject)}`;

  const repeatLayers = (x: string, color: "loss" | "rtt"): Layer[] => [
    {
      mark: data.length > MOST_LARGE_DOTS ? "dots" : "large-dots",
      x,
      y: "seconds",
      color: (color === "loss" ? losses : rtts).length > 0 ? color : undefined,
    },
    { mark: "triangles", x, y: "seconds", where: { censored: true }, label: "censored (lower bound)" },
  ];

  const onGrid = rtts.length <= MOST_GRID_VALUES;
  const medians = [...groupedBy(onGrid ? all : [], (row) => `${row.panel}\n${row.loss}\n${row.rtt_ms}`).values()]
    .map((rows) => {
      const { panel, rtt_ms, loss } = rows[0]!;
      return { panel, rtt_ms, loss, median_seconds: median(rows.map(({ seconds }) => seconds)) };
    })
    .sort((a, b) => (a.rtt_ms ?? 0) - (b.rtt_ms ?? 0));
  const byRtt: Figure = {
    ...common,
    name: "times-by-rtt",
    title: "Execution time against RTT",
    caption: `${dots}${onGrid ? " Lines join the medians." : ""}`,
    data: [...data, ...medians],
    x: { label: "RTT (ms)" },
    aspect: 1.3,
    layers: [...repeatLayers("rtt_ms", "loss"), { mark: "line", x: "rtt_ms", y: "median_seconds", color: "loss" }],
  };

  const fewRates = losses.length === lossBands.labels.length;
  const spread = (rtt: string): number =>
    fewRates ? 1.11 ** (rttBands.labels.indexOf(rtt) - (rttBands.labels.length - 1) / 2) : 1;
  const byLoss: Figure = {
    ...common,
    name: "times-by-loss",
    title: "Execution time against loss rate",
    caption: `${dots}${fewRates && rtts.length > 1 ? " At each rate, the RTTs are set slightly apart." : ""}`,
    data: data.map(({ panel, rtt_ms, loss_percent, seconds, censored }) => {
      const rtt = rttBands.labelOf(rtt_ms);
      const drawn_at = loss_percent && Number((loss_percent * spread(rtt)).toPrecision(4));
      return { panel, rtt_ms, loss_percent, seconds, censored, rtt: `RTT ${rtt}`, drawn_at };
    }),
    x: { label: "Loss rate (%)", scale: "log", ticks: losses.length <= 4 ? losses : undefined },
    aspect: 1.3,
    colorOrder: rttBands.labels.map((label) => `RTT ${label}`),
    layers: repeatLayers("drawn_at", "rtt"),
  };
  const bySize: Figure = {
    ...common,
    name: "times-by-size",
    title: "Execution time against message size",
    caption: dots,
    data: loops ? data : data.map((row, at) => ({ ...row, panel: repeats[at * subject.stride]!.distribution ?? "" })),
    x: { label: "Message size (bytes)", scale: "log" },
    layers: repeatLayers("message_bytes", "loss"),
  };
  const trace: Figure = {
    ...common,
    name: "time-traces",
    title: "Execution times by index",
    caption: `The index runs through the loss rates, through the RTTs within each, and through each cell's repeats. ${dots}`,
    data,
    x: { label: "Index (repeats)" },
    mostAcross: 2,
    aspect: 0.42,
    layers: repeatLayers("index", "loss"),
  };
  return [rtts.length > 1 && byRtt, losses.length > 1 && byLoss, sizes.length > 1 && bySize, trace].filter(
    (each) => each !== false,
  );
}
