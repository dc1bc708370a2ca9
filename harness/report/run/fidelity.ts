import { mean } from "../../../estimators/linalg/statistics.ts";
import type { CellRow } from "../../store/cell-rows.ts";
import type { Block } from "../page/page.ts";
import { counted, fixed, rounded, span } from "../wording.ts";
import { groupedBy, type Subject } from "./subject.ts";

const validCells = ({ cells }: Subject): CellRow[] => cells.filter(({ state }) => state === "valid");

const rttErrors = (subject: Subject) =>
  validCells(subject).flatMap(({ distribution = "", rtt_ms, measured_rtt_ms }) =>
    rtt_ms === undefined || measured_rtt_ms === undefined
      ? []
      : [{ distribution, rtt_ms, measured_rtt_ms, error_ms: Number((measured_rtt_ms - rtt_ms).toFixed(6)) }],
  );

const lossChecks = ({ run }: Subject) =>
  run.manifest.links.flatMap(({ link, lossChecks: checks }) => checks.map((check) => ({ link, ...check })));

export function fidelityFinding(subject: Subject): string {
  const errors = rttErrors(subject).map(({ error_ms }) => error_ms);
  const checks = lossChecks(subject);
  return [
    errors.length > 0 && `Measured RTT differed from the request by ${span(errors, (error) => fixed(error, 2))} ms.`,
    checks.length > 0 &&
      `The loss rate passed ${checks.filter(({ passed }) => passed).length} of ${counted(checks.length, "check")} by packet train.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function rttBlocks(subject: Subject): Block[] {
  const data = rttErrors(subject);
  if (data.length === 0) return [];
  return [
    {
      kind: "figure",
      name: "rtt-fidelity",
      title: "Measured against requested RTT",
      caption: "A dot is one valid cell: the least round trip on its own connection, before loss was switched on.",
      note: subject.note,
      data,
      x: { label: "Requested RTT (ms)" },
      y: { label: "Measured − requested (ms)", guides: [0] },
      aspect: 0.24,
      layers: [{ mark: "large-dots", x: "rtt_ms", y: "error_ms", color: "distribution" }],
    },
  ];
}

function lossBlocks(subject: Subject): Block[] {
  const cells = validCells(subject).flatMap(({ distribution = "", loss_percent, measured_loss_percent }) =>
    loss_percent === undefined || measured_loss_percent === undefined
      ? []
      : [{ distribution, loss_percent, measured_loss_percent, counted_in: "one cell" }],
  );
  if (cells.length === 0) return [];
  const checks = lossChecks(subject);
  const trains = checks.map(({ distribution, requestedPercent, sentPackets, droppedPackets }) => ({
    distribution,
    loss_percent: requestedPercent,
    train_loss_percent: (100 * droppedPackets) / sentPackets,
  }));
  const cellsAt = groupedBy(cells, (cell) => `${cell.distribution} ${cell.loss_percent}`);
  const bySetting = groupedBy(checks, (check) => `${check.link} ${check.distribution} ${check.requestedPercent}`);
  const rows = [...bySetting.values()].map((each) => {
    const { link, distribution, requestedPercent } = each[0]!;
    const [sent, dropped] = (["sentPackets", "droppedPackets"] as const).map((key) =>
      each.reduce((sum, check) => sum + check[key], 0),
    );
    const measured = cellsAt.get(`${distribution} ${requestedPercent}`)?.map((cell) => cell.measured_loss_percent);
    const passed = each.every((check) => check.passed) ? "passed" : "FAILED";
    return [
      link,
      distribution,
      String(requestedPercent),
      rounded((100 * dropped!) / sent!),
      `${dropped} of ${sent}`,
      passed,
      measured ? rounded(mean(measured)) : "",
    ];
  });
  const figure: Block = {
    kind: "figure",
    name: "loss-fidelity",
    title: "Measured against requested loss rate",
    caption:
      "A cell sends too few packets to pin down a low rate, and many drop none; a packet train is long enough to show it.",
    note: subject.note,
    data: [...cells, ...trains],
    x: { label: "Requested loss rate (%)", scale: "log" },
    y: { label: "Measured loss rate (%)", scale: "log" },
    diagonal: true,
    panels: "distribution",
    aspect: 1,
    layers: [
      { mark: "large-dots", x: "loss_percent", y: "measured_loss_percent", color: "counted_in" },
      { mark: "triangles", x: "loss_percent", y: "train_loss_percent", label: "packet train" },
    ],
  };
  const table: Block = {
    kind: "table",
    name: "loss-checks",
    title: "Loss settings, checked by trains of numbered packets",
    caption: "Both directions together. The last column is the mean of what the cells' own packets met.",
    columns: ["link", "distribution", "requested (%)", "train (%)", "dropped", "check", "cells (%)"],
    rows: rows.sort((a, b) => a[1]!.localeCompare(b[1]!) || Number(a[2]) - Number(b[2])),
    textColumns: 2,
  };
  return rows.length > 0 ? [figure, table] : [figure];
}

/** What was asked of the link against what it did. */
export const fidelityBlocks = (subject: Subject): Block[] => [...rttBlocks(subject), ...lossBlocks(subject)];
