import { gpr, type GprModel } from "./kernel/gpr.ts";
import { svm, type SvmModel } from "./kernel/svm.ts";
import type { Learner } from "./learner.ts";
import { linear, type LinearModel } from "./linear.ts";
import type { SingleMethod } from "./method.ts";
import { mlp, type MlpModel } from "./mlp.ts";
import { bagging, boosting, extraTrees, regressionTree } from "./trees/ensembles.ts";
import type { TreesModel } from "./trees/tree.ts";

export type SingleModel = LinearModel | TreesModel | SvmModel | GprModel | MlpModel;

type AnyLearner = Learner<SingleMethod, SingleModel>;

const BY_METHOD: Record<SingleMethod["name"], AnyLearner> = {
  lr: linear,
  rt: regressionTree,
  eot: boosting,
  mart: boosting,
  bagging,
  "extra-trees": extraTrees,
  svm,
  gpr,
  mlp,
};
const BY_MODEL: Record<SingleModel["kind"], AnyLearner> = { linear, trees: regressionTree, svm, gpr, mlp };

/** Any method but a fuser. */
export const single: AnyLearner = {
  fit: (method, training) => BY_METHOD[method.name].fit(method, training),
  predict: (model, features) => BY_MODEL[model.kind].predict(model, features),
};
