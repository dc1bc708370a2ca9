import type { Markish, PlotOptions } from "@observablehq/plot";
import { escapeMarkup } from "./escape-markup.ts";
import { distinct, type Datum, type Figure } from "./figure.ts";
import { drawLegend, drawNote, FONT_PX, LINE_PX, svgText, textWidth } from "./lettering.ts";
import { scaleOf, type Scale } from "./scales.ts";
import { markOf, seriesOf, type Plotter, type Series } from "./series.ts";

const PX_PER_MM = 96 / 25.4;
const LEAST_PANEL_PX = 115;
const MOST_PANEL_HEIGHT_PX = 260;
const GAP_PX = 10;
/** From the panels' foot to the baseline of the x label. */
const X_AXIS_PX = 31;

interface Panel {
  readonly title: string;
  readonly fx: number;
  readonly fy: number;
}

/** Gives each panel its place. A row of a grid that is too wide wraps, and the next one starts a new line. */
function layOutPanels({ data, panels, panelRows, mostAcross = Infinity }: Figure, width: number) {
  const namesIn = (column?: string): Datum[string][] => (column ? distinct(data.map((row) => row[column])) : []);
  const [across, down] = [namesIn(panels), namesIn(panelRows)];
  const lines = Math.ceil(across.length / Math.max(1, Math.min(mostAcross, Math.floor(width / LEAST_PANEL_PX)))) || 1;
  const columns = Math.ceil(across.length / lines) || 1;
  const placed = new Map<string, Panel>();
  const panelOf = (row: Datum): Panel => {
    const names = [panelRows && row[panelRows], panels && row[panels]];
    const title = names.filter((name) => name !== undefined).join(" · ");
    if (!placed.has(title)) {
      const [line, index] = [Math.max(0, down.indexOf(names[0])), Math.max(0, across.indexOf(names[1]))];
      placed.set(title, { title, fx: index % columns, fy: line * lines + Math.floor(index / columns) });
    }
    return placed.get(title)!;
  };
  data.forEach(panelOf);
  const used = [...placed.values()];
  return { columns, rows: distinct(used.map(({ fy }) => fy)).length || 1, used, panelOf };
}

function valuesOn(axis: "x" | "y", series: readonly Series[], figure: Figure): Datum[string][] {
  // Names go in the data's order, whatever their colours.
  const { data, layers } = figure;
  if (figure[axis].scale === "band") return data.flatMap((row) => layers.flatMap((layer) => row[layer[axis]] ?? []));
  return series.flatMap(({ layer, rows }) => {
    const columns = [layer[axis], layer[`${axis}2`]].filter((column) => column !== undefined);
    const base = layer.mark === "bars" ? [0] : [];
    return [...base, ...columns.flatMap((column) => rows.map((row) => row[column]))];
  });
}

function guideMarks(Plot: Plotter, figure: Figure, panels: readonly Panel[], x: Scale, y: Scale): Markish[] {
  const style = { fx: "fx", fy: "fy", stroke: "#777777", strokeWidth: 0.8, strokeDasharray: "3,3" };
  const [xs, ys] = [x, y].map(({ options }) => options.domain as number[]) as [number[], number[]];
  const [low, high] = [Math.max(xs[0]!, ys[0]!), Math.min(xs[1]!, ys[1]!)];
  return [
    ...(figure.x.guides ?? []).map((at) => Plot.ruleX(panels, { ...style, x: at })),
    ...(figure.y.guides ?? []).map((at) => Plot.ruleY(panels, { ...style, y: at })),
    figure.diagonal && low < high ? Plot.link(panels, { ...style, x1: low, y1: low, x2: high, y2: high }) : null,
  ];
}

/** A figure as an SVG document of this width. Text keeps its size, and panels wrap. Runs in Node and in the page. */
export function drawFigure(Plot: Plotter, document: unknown, figure: Figure, widthMm: number): string {
  const width = Math.round(widthMm * PX_PER_MM);
  const series = seriesOf(figure);
  const [xValues, yValues] = [valuesOn("x", series, figure), valuesOn("y", series, figure)];
  const bands = figure.y.scale === "band" ? distinct(yValues).map(String) : undefined;
  const left = bands ? Math.min(width / 2, LINE_PX + 14 + Math.max(0, ...bands.map(textWidth))) : 52;
  const { columns, rows, used, panelOf } = layOutPanels(figure, width - left);
  const panelWidth = (width - left - GAP_PX * columns) / columns;
  const byAspect = Math.min(MOST_PANEL_HEIGHT_PX, Math.max(60, panelWidth * (figure.aspect ?? 0.75)));
  const panelHeight = bands ? (LINE_PX + 3) * bands.length : byAspect;
  // y = x is straight only where both axes have one scale.
  const both = figure.diagonal ? [...xValues, ...yValues] : undefined;
  const room = (ticks: number): number => Math.min(9, Math.max(3, Math.floor(ticks)));
  const x = scaleOf(figure.x, both ?? xValues, room(panelWidth / 38));
  const y = scaleOf(figure.y, both ?? yValues, room(panelHeight / 20));
  const legend = drawLegend(series, bands ? 0 : left, width);
  const rowGap = GAP_PX + (figure.panels ? LINE_PX - 2 : 0);
  const top = legend.height + rowGap + 1;
  const bottom = top + rows * (panelHeight + rowGap) - rowGap;
  const note = drawNote(figure.note, bottom + X_AXIS_PX + 6, width);
  const height = Math.ceil(bottom + X_AXIS_PX + 6 + note.height);

  const clip = figure.x.domain || figure.y.domain ? "frame" : undefined;
  const place = { fx: (row: Datum) => panelOf(row).fx, fy: (row: Datum) => panelOf(row).fy, clip };
  const axis = ({ ticks, format }: Scale) => ({ ticks, text: format, tickSize: 3, label: null });
  const plot = Plot.plot({
    document,
    width,
    height,
    marginLeft: left,
    marginRight: GAP_PX,
    marginTop: top,
    marginBottom: height - bottom,
    x: x.options,
    y: y.options,
    fx: { axis: null, round: false, paddingOuter: 0, paddingInner: columns > 1 ? GAP_PX / (panelWidth + GAP_PX) : 0 },
    fy: { axis: null, round: false, paddingOuter: 0, paddingInner: rows > 1 ? rowGap / (panelHeight + rowGap) : 0 },
    marks: [
      Plot.axisX(axis(x)),
      Plot.axisY(axis(y)),
      bands ? null : Plot.gridY({ ticks: y.ticks }),
      Plot.frame({ stroke: "#999999", strokeWidth: 0.7 }),
      ...guideMarks(Plot, figure, used, x, y),
      ...series.map((each) => markOf(Plot, figure, each, place)),
      Plot.text(used, { fx: "fx", fy: "fy", text: "title", frameAnchor: "top-left", lineAnchor: "bottom", dy: -3 }),
    ],
  } as PlotOptions) as { readonly children: Iterable<{ readonly tagName: string; readonly outerHTML: string }> };

  const drawn = [...plot.children].filter(({ tagName }) => tagName.toLowerCase() !== "style");
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${widthMm}mm" height="${((height * widthMm) / width).toFixed(2)}mm"`,
    ` viewBox="0 0 ${width} ${height}" role="img" color="#111111" fill="#111111" text-anchor="middle"`,
    ` font-family="Helvetica, Arial, sans-serif" font-size="${FONT_PX}"><title>${escapeMarkup(figure.title)}</title>`,
    `<rect width="${width}" height="${height}" fill="#ffffff"/>`,
    // A browser writes no-break spaces by an HTML name that XML lacks.
    ...drawn.map(({ outerHTML }) => outerHTML.replaceAll("&nbsp;", "&#160;").replace(/\p{Cc}/gu, "\uFFFD")),
    svgText(figure.x.label, (left + width - GAP_PX) / 2, bottom + X_AXIS_PX),
    svgText(figure.y.label, -(top + bottom) / 2, FONT_PX, 'transform="rotate(-90)"'),
    legend.svg,
    note.svg,
    "</svg>",
  ].join("");
}
