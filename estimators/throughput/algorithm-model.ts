import { extent } from "../linalg/statistics.ts";
import { DataError } from "../regression/learner.ts";
import type { Method } from "../regression/method.ts";
import type { Model } from "../regression/model.ts";
import { groupNumbers } from "../validation/folds.ts";
import { defaultMethod } from "./default-method.ts";
import { fitRegressor, type Forecast, type Lessons, predictRegressor, type Regressor } from "./regressor.ts";
import { type Example, type FeatureSet, type Path, sessionOn } from "./session.ts";
import { estimateTimeouts, fitTimeouts } from "./timeouts.ts";

export interface Coverage {
  readonly least: number;
  readonly median: number;
  readonly most: number;
}

/** All that is learnt about one congestion control. Plain data. */
export interface AlgorithmModel {
  /** Unknown if the table did not say. */
  readonly congestionControl?: string | undefined;
  readonly sessions: number;
  /** The values that training held; nothing for one that some session lacks. */
  readonly covered: { readonly [Name in keyof Path | "durationSeconds" | "throughputBps"]?: Coverage | undefined };
  /** For a transfer that has been watched. */
  readonly ofSession: Regressor;
  /** For one that has yet to start. With `timeouts`, it takes their estimate as a feature. */
  readonly ofPath: Regressor;
  readonly timeouts?: { readonly estimator: Model; readonly whenKnown: Regressor } | undefined;
}

export interface Learning {
  readonly features: FeatureSet;
  /** One of the paper's learners, on the plain columns; without it, our default. */
  readonly method?: Method | undefined;
  readonly seed: number;
}

/** The fewest that can calibrate a 90 % interval. */
const LEAST_SESSIONS = 20;
/** With fewer, a fold would hold too small a part of the data's range. */
const LEAST_GROUPS = 10;

/** Few features need few rows, and a Gaussian process or a full forest would spend most of a fit on the rest. */
const MOST_PATHS_FOR_A_LEARNER = 4500;

export function lessonsOf(examples: readonly Example[], seed: number): Lessons {
  if (examples.length < LEAST_SESSIONS) {
    const algorithm = examples[0]?.congestionControl;
    throw new DataError(
      `expected at least ${LEAST_SESSIONS} sessions${algorithm ? ` of ${algorithm}` : ""}, got ${examples.length}`,
    );
  }
  const groups = groupNumbers(examples.map(({ group }, row) => group ?? row));
  return {
    sessions: examples,
    throughputBps: Float64Array.from(examples, ({ throughputBps }) => throughputBps),
    seed,
    groups: extent(groups).most + 1 >= LEAST_GROUPS ? groups : undefined,
  };
}

export const fitOfSession = (lessons: Lessons, { features, method }: Learning, intervals: boolean): Regressor =>
  fitRegressor(lessons, {
    method: method ?? defaultMethod(lessons.sessions.length),
    form: method ? "plain" : "relative",
    features,
    intervals,
  });

function coverageOf(values: readonly number[]): Coverage | undefined {
  if (!values.every(Number.isFinite)) return undefined;
  // A value that occurs, so that an MSS is a whole number.
  return { ...extent(values), median: Float64Array.from(values).sort()[values.length >> 1]! };
}

export function fitAlgorithm(examples: readonly Example[], learning: Learning): AlgorithmModel {
  const lessons = lessonsOf(examples, learning.seed);
  const method = learning.method ?? defaultMethod(examples.length, { compact: true });
  const step = learning.method ? Math.ceil(examples.length / MOST_PATHS_FOR_A_LEARNER) : 1;
  const thinned = examples.filter((_, row) => row % step === 0);
  const onPaths = (timeoutFraction: (example: Example, row: number) => number): Lessons => ({
    ...lessonsOf(thinned, learning.seed),
    sessions: thinned.map((example, row) => sessionOn(example.path, timeoutFraction(example, row))),
  });
  const fitOfPath = (paths: Lessons, features: FeatureSet): Regressor =>
    fitRegressor(paths, { method, form: "relative", features, intervals: true });
  const over = (name: keyof Path): Coverage | undefined => coverageOf(examples.map(({ path }) => path[name]));
  const common = {
    congestionControl: examples[0]!.congestionControl,
    sessions: examples.length,
    covered: {
      rttSeconds: over("rttSeconds"),
      lossFraction: over("lossFraction"),
      mssBytes: over("mssBytes"),
      capacityBps: over("capacityBps"),
      windowBytes: over("windowBytes"),
      throughputBps: coverageOf([...lessons.throughputBps]),
      durationSeconds: coverageOf(examples.map(({ durationSeconds }) => durationSeconds)),
    },
    ofSession: fitOfSession(lessons, learning, true),
  };
  const watched = onPaths(({ timeoutFraction }) => timeoutFraction);
  if (learning.features === "base") return { ...common, ofPath: fitOfPath(watched, "base") };

  // Trained on estimates and not on the real rates, so that its interval includes their error.
  const { model: estimator, heldOut } = fitTimeouts(watched);
  const estimated = onPaths((_, row) => heldOut[row]!);
  const timeouts = { estimator, whenKnown: fitOfPath(watched, "timeouts") };
  return { ...common, ofPath: fitOfPath(estimated, "timeouts"), timeouts };
}

/** `timeoutFraction` is NaN where it is not known; it comes back as the one that was used, or NaN if none was. */
export function predictPath(
  { ofPath, timeouts }: AlgorithmModel,
  path: Path,
  timeoutFraction: number,
): { forecast: Forecast; timeoutFraction: number } {
  const known = !Number.isNaN(timeoutFraction);
  const used = !timeouts ? NaN : known ? timeoutFraction : estimateTimeouts(timeouts.estimator, [sessionOn(path)])[0]!;
  const regressor = timeouts && known ? timeouts.whenKnown : ofPath;
  return { forecast: predictRegressor(regressor, [sessionOn(path, used)])[0]!, timeoutFraction: used };
}
