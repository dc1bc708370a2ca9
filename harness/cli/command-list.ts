import { declare as calibrate } from "./commands/calibrate.ts";
import { declare as compare } from "./commands/compare.ts";
import { declare as doctor } from "./commands/doctor.ts";
import { declare as estimate } from "./commands/estimate.ts";
import { declare as evaluate } from "./commands/evaluate.ts";
import { declare as exportRun } from "./commands/export.ts";
import { declare as fit } from "./commands/fit.ts";
import { declare as importRun } from "./commands/import.ts";
import { declare as plan } from "./commands/plan.ts";
import { declare as predict } from "./commands/predict.ts";
import { declare as replay } from "./commands/replay.ts";
import { declare as report } from "./commands/report.ts";
import { declare as reset } from "./commands/reset.ts";
import { declare as run } from "./commands/run.ts";
import { declare as schedule } from "./commands/schedule.ts";
import { declare as serve } from "./commands/serve.ts";
import { declare as throughput } from "./commands/throughput.ts";
import { declare as watch } from "./commands/watch.ts";

/** Each imports the library only inside its action, so that a command loads no more than it needs. */
export const COMMANDS = [
  calibrate,
  compare,
  doctor,
  estimate,
  evaluate,
  exportRun,
  fit,
  importRun,
  plan,
  predict,
  replay,
  report,
  reset,
  run,
  schedule,
  serve,
  throughput,
  watch,
];
