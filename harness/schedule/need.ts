import { measuringSeconds } from "../campaign/plan.ts";
import type { Cell } from "../records/cell.ts";
import { InputError } from "../records/input-error.ts";
import type { Forecast } from "./forecast.ts";
import { MAX_BOOKED_SECONDS, type Need } from "./spool/booking.ts";

/** Forecasts are good to about a quarter. */
export const MARGIN = 1.25;
const LEAST_MARGIN_SECONDS = 5;
/** TCP's back-off can stretch a cell far past its mean, though not past its budget. */
const TAIL_FACTOR = 3;
const LAUNCH_SECONDS = 5;

/** How much room a cell must have before it is started. */
export function roomSeconds({ cellSeconds }: Forecast, cell: Cell): number {
  const seconds = cellSeconds(cell);
  const budget = "budgetSeconds" in cell.workload ? cell.workload.budgetSeconds : 0;
  return Math.max(seconds, Math.min(TAIL_FACTOR * seconds, budget + LAUNCH_SECONDS));
}

/** The time to book for these cells: enough for the last of them to have its room too. */
export function needOf(forecast: Forecast, cells: readonly Cell[] = forecast.cells): Need {
  const { openingSeconds, cellSeconds, links, campaign } = forecast;
  const expected = openingSeconds + measuringSeconds(cells.map(cellSeconds), links);
  const most = (of: (cell: Cell) => number): number => cells.reduce((high, cell) => Math.max(high, of(cell)), 0);
  const tail = most((cell) => roomSeconds(forecast, cell) - cellSeconds(cell));
  const seconds = Math.ceil(Math.max(MARGIN * expected, expected + tail + LEAST_MARGIN_SECONDS));
  if (seconds > MAX_BOOKED_SECONDS) {
    throw new InputError(
      `Campaign "${campaign.name}" needs ${Math.round(seconds / 86_400)} days; at most 366 can be booked.`,
    );
  }
  return { seconds, leastSeconds: Math.ceil(openingSeconds + most((cell) => roomSeconds(forecast, cell))) };
}
