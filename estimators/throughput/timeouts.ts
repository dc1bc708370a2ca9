import { METHODS } from "../regression/method.ts";
import { fitModel, learner, type Model, predictModel } from "../regression/model.ts";
import { outOfFold } from "../validation/out-of-fold.ts";
import { featuresOf } from "./features.ts";
import type { Lessons } from "./regressor.ts";
import type { Session } from "./session.ts";

const METHOD = { ...METHODS.eot, trees: 40, learningRate: 0.15, maxDepth: 4 };
/** Added to both rates, because many sessions have no timeout. */
const SLACK = 1e-5;

const restore = (learnt: number, { lossFraction }: Session): number =>
  Math.min(Math.max(Math.exp(learnt) * (lossFraction + SLACK) - SLACK, 0), 1);

/** Learns the timeout loss rate from the base features. `heldOut` are estimates by models that did not see the row. */
export function fitTimeouts({ sessions, seed, groups }: Lessons): { model: Model; heldOut: Float64Array } {
  const target = Float64Array.from(sessions, (each) =>
    Math.log((each.timeoutFraction + SLACK) / (each.lossFraction + SLACK)),
  );
  const training = { features: featuresOf(sessions, "base", "relative"), target, seed, groups };
  const heldOut = outOfFold(learner, METHOD, training, 3).map((learnt, row) => restore(learnt, sessions[row]!));
  return { model: fitModel(METHOD, training), heldOut };
}

export const estimateTimeouts = (model: Model, sessions: readonly Session[]): Float64Array =>
  predictModel(model, featuresOf(sessions, "base", "relative")).map((learnt, row) => restore(learnt, sessions[row]!));
