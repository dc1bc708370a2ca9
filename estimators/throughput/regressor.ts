import { fitMembers } from "../fusion/stacking.ts";
import { columnsOf, type Matrix } from "../linalg/matrix.ts";
import { deviation, extent } from "../linalg/statistics.ts";
import type { Training } from "../regression/learner.ts";
import type { Method } from "../regression/method.ts";
import { fitModel, learner, type Model, predictModel } from "../regression/model.ts";
import { single, type SingleModel } from "../regression/single.ts";
import { outOfFold } from "../validation/out-of-fold.ts";
import { featuresOf, type Form, LOG_LOSS_COLUMN } from "./features.ts";
import { lossLimitedBps } from "./formulas.ts";
import { ceilingBps, type FeatureSet, type Session } from "./session.ts";
import { errorSizes, fitUncertainty, type Uncertainty } from "./uncertainty.ts";

/** First guesses. A regressor of the relative form learns log(throughput / guess). */
const BASELINES = {
  pftk: lossLimitedBps,
  "capped-pftk": (session: Session): number => Math.min(lossLimitedBps(session), ceilingBps(session)),
  ceiling: ceilingBps,
} as const;
type Baseline = keyof typeof BASELINES;

/** Throughput from one set of features. Plain data. */
export interface Regressor {
  readonly features: FeatureSet;
  /** Without one, the form is plain: the model gives the throughput itself. */
  readonly baseline?: Baseline | undefined;
  readonly model: Model;
  /** Each feature's range in training. */
  readonly ranges: readonly { readonly least: number; readonly most: number }[];
  /** The slowest session in training. A plain model can predict less than 0, which has no ratio. */
  readonly leastBps: number;
  readonly uncertainty?: Uncertainty | undefined;
}

export interface Lessons extends Pick<Training, "seed" | "groups"> {
  readonly sessions: readonly Session[];
  readonly throughputBps: Float64Array;
}

export interface Recipe {
  readonly method: Method;
  readonly form: Form;
  readonly features: FeatureSet;
  readonly intervals: boolean;
}

const logRatios = ({ sessions, throughputBps }: Lessons, baseline: Baseline): Float64Array =>
  throughputBps.map((bps, row) => Math.log(bps / BASELINES[baseline](sessions[row]!)));

/** The one that leaves least to learn: PFTK where loss sets the pace, and the ceiling where, as for BBR, it does not. */
function chooseBaseline(lessons: Lessons): Baseline {
  const bounded = lessons.sessions.filter((session) => ceilingBps(session) < Infinity).length;
  if (bounded < lessons.sessions.length) return bounded === 0 ? "pftk" : "capped-pftk";
  const left = (baseline: Baseline): number => deviation(logRatios(lessons, baseline));
  return left("ceiling") < left("capped-pftk") ? "ceiling" : "capped-pftk";
}

/** A model, and each row's prediction by models that did not see it. */
function fitAndHoldOut(method: Method, training: Training): [Model, Float64Array] {
  if (!("members" in method)) {
    return [fitModel(method, training), outOfFold(learner, method, training, training.target.length > 2000 ? 2 : 5)];
  }
  // The members' held-out outputs serve twice, which saves a second round of folds.
  const { members, outputs } = fitMembers(method, training);
  const model = { kind: "fused", members, fuser: single.fit(method.fuser, outputs) } as const;
  return [model, outOfFold(learner, method.fuser, outputs, method.folds)];
}

/** The ceiling knows nothing of loss, so past the heaviest loss in training it falls as PFTK does. */
function heavyLossFactor({ baseline, ranges }: Omit<Regressor, "model">, session: Session): number {
  const heaviest = Math.exp(ranges[LOG_LOSS_COLUMN]!.most);
  if (baseline !== "ceiling" || session.lossFraction <= heaviest) return 1;
  return lossLimitedBps(session) / lossLimitedBps({ ...session, lossFraction: heaviest });
}

function uncappedBps(regressor: Omit<Regressor, "model">, session: Session, learnt: number): number {
  if (!regressor.baseline) return Math.max(learnt, regressor.leastBps);
  return BASELINES[regressor.baseline](session) * Math.exp(learnt) * heavyLossFactor(regressor, session);
}

/** A Gaussian process's mean is a kernel expansion, as an SVM is. The rest is n² numbers that only its variance needs. */
function withoutVariance(model: SingleModel): SingleModel {
  if (model.kind !== "gpr") return model;
  const { scaling, gamma, bias, centres, weights } = model;
  return { kind: "svm", scaling, gamma, bias, centres, weights };
}

const slim = (model: Model): Model =>
  model.kind === "fused" ? { ...model, members: model.members.map(withoutVariance) } : withoutVariance(model);

export function fitRegressor(lessons: Lessons, { method, form, features: set, intervals }: Recipe): Regressor {
  const { sessions, throughputBps, seed, groups } = lessons;
  const features = featuresOf(sessions, set, form);
  const baseline = form === "plain" ? undefined : chooseBaseline(lessons);
  const training = { features, target: baseline ? logRatios(lessons, baseline) : throughputBps, seed, groups };
  const frame = {
    features: set,
    baseline,
    ranges: columnsOf(features).map(extent),
    leastBps: extent(throughputBps).least,
  };
  if (!intervals) return { ...frame, model: fitModel(method, training) };

  const [model, heldOut] = fitAndHoldOut(method, training);
  const errors = throughputBps.map((bps, row) => {
    const session = sessions[row]!;
    return Math.log(bps / Math.min(uncappedBps(frame, session, heldOut[row]!), ceilingBps(session)));
  });
  return { ...frame, model: slim(model), uncertainty: fitUncertainty(training, errors) };
}

/** Past the edge of the data the correction stays as it was there, and only the baseline goes on. */
function holdInRange({ columns, data }: Matrix, ranges: Regressor["ranges"]): void {
  for (let at = 0; at < data.length; at++) {
    const { least, most } = ranges[at % columns]!;
    data[at] = Math.min(Math.max(data[at]!, least), most);
  }
}

/** In bits a second. The ends are those of a 90 % interval. */
export interface Forecast {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** No number exceeds its session's capacity or window over RTT. Without intervals, the ends equal the value. */
export function predictRegressor(regressor: Regressor, sessions: readonly Session[]): Forecast[] {
  const { baseline, model, ranges, uncertainty } = regressor;
  const features = featuresOf(sessions, regressor.features, baseline ? "relative" : "plain");
  if (baseline) holdInRange(features, ranges);
  const learnt = predictModel(model, features);
  const sizes = uncertainty && errorSizes(uncertainty, features);
  return sessions.map((session, row) => {
    const ceiling = ceilingBps(session);
    const value = Math.min(uncappedBps(regressor, session, learnt[row]!), ceiling);
    if (!sizes) return { value, low: value, high: value };
    const high = Math.min(value * Math.exp(uncertainty.above * sizes[row]!), ceiling);
    return { value, low: value * Math.exp(uncertainty.below * sizes[row]!), high };
  });
}
