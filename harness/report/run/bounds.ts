import { heldOutBound, type HeldOutBound } from "../../../estimators/bounds/held-out-bound.ts";
import { FUSERS, MEMBERS } from "../../../estimators/validation/compare-methods.ts";
import { FOLDS } from "../../estimation/evaluate.ts";
import { TARGETS, type Evaluation, type Target } from "../../estimation/evaluation.ts";
import { InputError } from "../../records/input-error.ts";
import type { Block } from "../page/page.ts";
import { counted, fixed, rounded } from "../wording.ts";
import { TARGET_WORDS } from "./estimates.ts";

export interface FuserBound extends HeldOutBound {
  readonly distribution: string;
  readonly target: Target;
  readonly fuser: (typeof FUSERS)[number];
}

const DEFAULT_EPSILON = 0.1;

/** For each fuser, the confidence that its Δ is within `epsilon`, a share of the target's squared range, of the truth. */
export function fuserBounds({ heldOut, folds }: Evaluation, epsilon: number = DEFAULT_EPSILON): FuserBound[] {
  if (folds !== "cells") throw new InputError('The bound needs independent folds: evaluate with folds: "cells".');
  if (!(epsilon > 0 && epsilon <= 1)) throw new InputError(`epsilon must be above 0 and at most 1, got ${epsilon}.`);
  return TARGETS.flatMap((target) =>
    heldOut.flatMap(({ distribution, cell, actual, predicted }) =>
      FUSERS.flatMap((fuser) => {
        const members = MEMBERS.map((name) => predicted[target][name]);
        const predictions = {
          actual: actual[target],
          members,
          fuser: predicted[target][fuser],
          groups: cell,
          folds: FOLDS,
        };
        const bound = heldOutBound(predictions, epsilon);
        return bound ? [{ distribution, target, fuser, ...bound }] : [];
      }),
    ),
  );
}

const percentDown = (share: number): string => `${fixed(Math.min(99.9, Math.floor(1000 * share) / 10), 1)} %`;

export function boundFinding(bounds: readonly FuserBound[]): string {
  const weakest = bounds.reduce((a, b) => (b.groups < a.groups ? b : a));
  const { confidence, epsilon, largestDelta, groups, groupsFor90 } = weakest;
  const within = `within ${rounded((100 * epsilon) / largestDelta)} % of the squared range`;
  if (confidence > 0) {
    return `The distribution-free bound puts each fuser's gain, Δ, ${within} of its true value, with a confidence of at least ${percentDown(confidence)}.`;
  }
  return (
    `The distribution-free bound on a fuser's gain, Δ, is vacuous for a distribution with ${counted(groups, "connection")}: ` +
    `90 % confidence that Δ is ${within} takes ${counted(groupsFor90, "connection")}.`
  );
}

export function boundBlocks(bounds: readonly FuserBound[]): Block[] {
  if (bounds.length === 0) return ["The run has too few cells to hold any out, so there is no bound."];
  const rows = bounds.map((bound) => [
    `${TARGET_WORDS[bound.target].title} (${TARGET_WORDS[bound.target].errorUnit}²)`,
    bound.distribution,
    bound.fuser.toUpperCase(),
    String(bound.groups),
    rounded(bound.delta),
    rounded(bound.epsilon),
    bound.confidence > 0 ? percentDown(bound.confidence) : "vacuous",
    rounded(bound.epsilonAt90) + (bound.epsilonAt90 >= bound.largestDelta ? " (vacuous)" : ""),
  ]);
  return [
    "Here Δ is the best single method's mean squared error less the fuser's, with whole cells held out and estimates clipped to " +
      "the range R of the truth. If connections are independent, Hoeffding's inequality puts it within ε of its true value with a " +
      `confidence of at least 1 − ${2 * MEMBERS.length} exp(−mε² / 2R⁴), where m is the number of cells in the smallest fold. Nothing is assumed of how the times are distributed.`,
    boundFinding(bounds),
    {
      kind: "table",
      name: "fuser-bounds",
      title: "Distribution-free confidence that Δ is within ε of its true value",
      caption: "A confidence of 0 is vacuous, and so is an ε beyond R², the largest that Δ can be.",
      columns: ["target", "distribution", "fuser", "cells", "Δ", "ε", "confidence", "ε at 90 %"],
      rows,
      textColumns: 3,
    },
  ];
}
