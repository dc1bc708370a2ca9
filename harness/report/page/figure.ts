export type Datum = Readonly<Record<string, string | number | boolean | undefined>>;

export interface Axis {
  /** With its unit, such as "RTT (ms)". */
  readonly label: string;
  /** A log axis whose data reach 0 turns linear below the least positive value. A band axis has a place a name. */
  readonly scale?: "linear" | "log" | "band";
  /** Marks beyond it are cut off. */
  readonly domain?: readonly [number, number];
  readonly ticks?: readonly number[];
  /** Draws a dashed line across each panel at these values. */
  readonly guides?: readonly number[];
}

export interface Layer {
  /** Bars grow from 0 along the axis that is not a band. An interval runs from x to x2, or from y to y2. */
  readonly mark: "dots" | "large-dots" | "triangles" | "line" | "dashed-line" | "bars" | "intervals";
  /** Columns of the data. A row that lacks one of them is left out of the layer. */
  readonly x: string;
  readonly y: string;
  readonly x2?: string;
  readonly y2?: string;
  /** The column whose values get a colour and a legend entry each. Without it, the layer is black. */
  readonly color?: string;
  /** A black layer's legend entry. */
  readonly label?: string;
  /** Grey in place of black, for what lies behind. */
  readonly faint?: boolean;
  /** Draws only the rows with these values. */
  readonly where?: Datum;
}

/** Plain data, so that the page can draw it again at another width. Names and colours go in order of first use. */
export interface Figure {
  readonly kind: "figure";
  /** Of its files and its anchor, such as `times-by-rtt`. */
  readonly name: string;
  readonly title: string;
  readonly caption: string;
  /** Drawn inside the figure, so that it travels with the SVG: what was measured, and on what. */
  readonly note: string;
  /** Exported as the figure's CSV. */
  readonly data: readonly Datum[];
  readonly x: Axis;
  readonly y: Axis;
  readonly layers: readonly Layer[];
  /** Names that take the first colours, used or not, so that figures can agree. */
  readonly colorOrder?: readonly string[];
  /** Draws y = x. */
  readonly diagonal?: boolean;
  /** The column whose values get a panel each. Panels share their axes, and wrap to the width. */
  readonly panels?: string;
  /** With `panels`, makes a grid: a row of panels for each value of this column. */
  readonly panelRows?: string;
  /** At most this many panels go side by side. */
  readonly mostAcross?: number;
  /** A panel's height over its width; 0.75 by default. */
  readonly aspect?: number;
}

/** The text width of a two-column paper. */
export const DEFAULT_WIDTH_MM = 180;
export const WIDTH_RANGE_MM = [60, 600] as const;

export const distinct = <T>(values: readonly T[]): T[] => [...new Set(values)];
