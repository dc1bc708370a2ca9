// The library. Each command is one of these functions; docs/library.md says which.

// Campaigns
export { resetLink, type ResetOptions, type ResetResult } from "./doctor/reset.ts";
export type { Plan, PlanOptions } from "./campaign/plan.ts";
export type { RunOptions, RunResult } from "./campaign/run-campaign.ts";
export { diagnoseLink, type Diagnosis, type DoctorOptions } from "./doctor/doctor.ts";
export { readInventory, type Inventory } from "./inventory/inventory.ts";
export { readCampaign, type CampaignSource } from "./inventory/read-campaign.ts";
export { forecastCampaign as planCampaign, type Forecast } from "./schedule/forecast.ts";
export { measureCampaign as runCampaign, type MeasureOptions } from "./schedule/measure-campaign.ts";

// Records
export type { Condition } from "../drivers/emulator/condition.ts";
export type { Attempt, Observation, Verdict } from "./records/attempt.ts";
export type { Campaign, CampaignInput } from "./records/campaign.ts";
export type { Cell } from "./records/cell.ts";
export type { Progress, RunEvent } from "./records/events.ts";
export type { Manifest } from "./records/manifest.ts";

// Recorded runs
export { replayRun, type ReplayOptions } from "./campaign/replay.ts";
export { exportRun, type ExportOptions } from "./exchange/export-run.ts";
export { importRun, type ImportOptions, type ImportResult } from "./exchange/import-run.ts";
export { compareRuns, type CompareOptions, type Comparison } from "./report/compare/compare-runs.ts";
export { reportRun, type ReportOptions, type ReportResult } from "./report/run/report-run.ts";
export { cellRows, type CellRow } from "./store/cell-rows.ts";
export { cellResults, readRun, type CellResult, type Run } from "./store/read-run.ts";
export { repeatRows, type RepeatRow } from "./store/rows.ts";

// Estimators and tables
export { METHODS, type Method } from "../estimators/regression/method.ts";
export { predictRow, type Pipeline } from "../estimators/regression/pipeline.ts";
export { evaluate, type EvaluateOptions } from "./estimation/evaluate.ts";
export type { Evaluation, HeldOut, Score } from "./estimation/evaluation.ts";
export { fit, type FitOptions } from "./estimation/fit.ts";
export { loadModel, predict, withPredictions, type PredictedTable, type PredictOptions } from "./estimation/predict.ts";
export { saveModel } from "./estimation/save-model.ts";
export { readTable } from "./tables/read-table.ts";
export { tableFromRecords, type Table } from "./tables/table.ts";
export { formatCsv } from "./tables/write-csv.ts";

// Site pairs
export { calibrate, calibrateFromRun, type CalibrateOptions, type Calibration } from "./site-pair/calibrate.ts";
export { estimateFrom } from "./site-pair/estimate-from.ts";
export { estimatePair, type PairEstimate, type PairOptions } from "./site-pair/estimate-pair.ts";
export type { Estimate } from "./site-pair/estimate.ts";
export { estimateCells, type CellEstimate, type ModelOptions, type RunEstimates } from "./site-pair/from-run.ts";
export { withThroughput } from "./site-pair/with-throughput.ts";

// The schedule
export { addBooking, type AddOptions } from "./schedule/add-booking.ts";
export type { BookingView } from "./schedule/booking-view.ts";
export { cancelBooking } from "./schedule/cancel-booking.ts";
export type { LiveEvent } from "./schedule/events/messages.ts";
export { watchBookings, type WatchOptions } from "./schedule/events/watch-bookings.ts";
export type { Booked } from "./schedule/file-request.ts";
export { listBookings, type ListOptions, type Schedule } from "./schedule/list-bookings.ts";
export { reserveLink, type ReserveOptions } from "./schedule/reserve-link.ts";
export { serve, type ServeOptions } from "./schedule/service/serve.ts";

// TCP throughput
export {
  evaluateThroughput,
  type ThroughputEvaluateOptions,
  type ThroughputEvaluation,
} from "./throughput/evaluate.ts";
export { expectedThroughput } from "./throughput/expected-throughput.ts";
export { explainThroughput, type ExplainOptions, type Explanation } from "./throughput/explain.ts";
export { fitThroughput, type ThroughputFitOptions } from "./throughput/fit.ts";
export { measureThroughput, type ThroughputRun } from "./throughput/measure.ts";
export { loadThroughputModel, saveThroughputModel, type ThroughputModel } from "./throughput/model-file.ts";
export { predictThroughput, type ThroughputPrediction, type ThroughputQuery } from "./throughput/predict.ts";
export { reportThroughput, type ThroughputReportOptions } from "./throughput/report.ts";
export { simulateSessions, type SimulateOptions, type Simulation } from "./throughput/simulate.ts";

// Errors
export { EmulatorFault } from "../drivers/emulator/emulator.ts";
export { DataError } from "../estimators/regression/learner.ts";
export { ResourceBusy } from "./locks/lock-resources.ts";
export { InputError } from "./records/input-error.ts";
export { BookingConflict } from "./schedule/calendar/conflict.ts";
