import type * as PlotLibrary from "@observablehq/plot";
import { distinct, type Datum, type Figure, type Layer } from "./figure.ts";

/** Node imports it; the page has it as a global. */
export type Plotter = typeof PlotLibrary;

/** Okabe and Ito's colours, which stay apart under every common colour blindness; their yellow is too faint on white. */
const PALETTE = ["#0072b2", "#009e73", "#e69f00", "#d55e00", "#cc79a7", "#56b4e9", "#777777"];
const INK = "#111111";
const FAINT_INK = "#aaaaaa";

/** The rows of one layer that share a colour. */
export interface Series {
  readonly layer: Layer;
  readonly rows: readonly Datum[];
  readonly color: string;
  readonly label: string | undefined;
}

export function seriesOf({ data, layers, colorOrder = [] }: Figure): Series[] {
  const used = layers.flatMap(({ color }) => (color ? data.map((row) => row[color]) : []));
  const names = distinct([...colorOrder, ...used]).filter((name) => name !== undefined);
  const all = layers.flatMap((layer): Series[] => {
    const { x, y, color, label, where = {} } = layer;
    const wanted = Object.entries(where);
    const rows = data.filter(
      (row) => row[x] !== undefined && row[y] !== undefined && wanted.every(([key, value]) => row[key] === value),
    );
    if (!color) return [{ layer, rows, color: layer.faint ? FAINT_INK : INK, label }];
    return names.map((name, index) => ({
      layer,
      rows: rows.filter((row) => row[color] === name),
      color: PALETTE[index % PALETTE.length]!,
      label: String(name),
    }));
  });
  return all.filter(({ rows }) => rows.length > 0);
}

interface Pen {
  moveTo(x: number, y: number): void;
  lineTo(x: number, y: number): void;
}

const toTenths = (value: number): number => Math.round(10 * value) / 10;

/** Dots as the round ends of one path: a tenth of the bytes and time that an element a dot takes. */
function dotCurve(pen: Pen) {
  const drawn = new Set<number>();
  const point = (exactX: number, exactY: number): void => {
    const [x, y] = [toTenths(exactX), toTenths(exactY)];
    if (drawn.size === drawn.add(x * 1e5 + y).size) return;
    pen.moveTo(x, y);
    pen.lineTo(x + 0.1, y);
  };
  return { lineStart() {}, lineEnd() {}, areaStart() {}, areaEnd() {}, point };
}

export function markOf(Plot: Plotter, figure: Figure, series: Series, place: object): PlotLibrary.Markish {
  const { layer, rows, color } = series;
  const { x, y, x2, y2 } = layer;
  const common = { ...place, x, y, stroke: color };
  switch (layer.mark) {
    case "dots":
      return Plot.line(rows, { ...common, curve: dotCurve, strokeWidth: 2.2, strokeOpacity: 0.75 });
    case "large-dots":
      return Plot.line(rows, { ...common, curve: dotCurve, strokeWidth: 4.5 });
    case "triangles":
      return Plot.dot(rows, { ...common, symbol: "triangle", r: 2.8, strokeWidth: 1 });
    case "line":
      return Plot.line(rows, { ...common, strokeWidth: layer.color ? 1.3 : 0.9 });
    case "dashed-line":
      return Plot.line(rows, { ...common, strokeWidth: 0.9, strokeDasharray: "3,3" });
    case "bars":
      return (figure.y.scale === "band" ? Plot.barX : Plot.barY)(rows, { ...place, x, y, fill: color });
    case "intervals":
      return Plot.link(rows, { ...place, x1: x, y1: y, x2: x2 ?? x, y2: y2 ?? y, stroke: color, strokeWidth: 1 });
  }
}
