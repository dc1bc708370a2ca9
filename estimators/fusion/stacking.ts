import { type Matrix, matrixFromColumns } from "../linalg/matrix.ts";
import { LARGEST_VALUE, type Learner, type Training } from "../regression/learner.ts";
import type { FusedMethod } from "../regression/method.ts";
import { single, type SingleModel } from "../regression/single.ts";
import { outOfFold } from "../validation/out-of-fold.ts";

export interface FusedModel {
  readonly kind: "fused";
  /** In the order of the method's members. */
  readonly members: readonly SingleModel[];
  readonly fuser: SingleModel;
}

/** A line can extrapolate past what the fuser is able to take. */
const bounded = (outputs: Float64Array): Float64Array =>
  outputs.map((value) => Math.min(Math.max(value, -LARGEST_VALUE), LARGEST_VALUE));

/** The members, fitted on every row, and what a fuser learns from. Fusers of the same members can share both. */
export function fitMembers(method: FusedMethod, training: Training): { members: SingleModel[]; outputs: Training } {
  // Outputs for a member's own training rows would reward the member that over-fits most.
  const heldOut = method.members.map((member) => bounded(outOfFold(single, member, training, method.folds)));
  return {
    members: method.members.map((member) => single.fit(member, training)),
    outputs: { ...training, features: matrixFromColumns(heldOut) },
  };
}

/** Each member's predictions. */
export const predictMembers = (members: readonly SingleModel[], features: Matrix): Float64Array[] =>
  members.map((member) => bounded(single.predict(member, features)));

/** Stacked generalisation (Wolpert, 1992). */
export const stacking: Learner<FusedMethod, FusedModel> = {
  fit(method, training) {
    const { members, outputs } = fitMembers(method, training);
    return { kind: "fused", members, fuser: single.fit(method.fuser, outputs) };
  },
  predict: ({ members, fuser }, features) =>
    single.predict(fuser, matrixFromColumns(predictMembers(members, features))),
};
