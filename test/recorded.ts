import { cellResults, readRun } from "../harness/store/read-run.ts";

/** Real cells with their valid attempts, from the shipped run. */
export const paperResults = cellResults(readRun("paper"));

export const paperResult = (lossPercent, rttMs) =>
  structuredClone(
    paperResults.find(({ cell }) => cell.condition.loss.percent === lossPercent && cell.condition.rttMs === rttMs),
  );
