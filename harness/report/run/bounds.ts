import { heldOutBound, type HeldOutBound } from "../../../estimators/bounds/held-out-bound.ts";
import { FUSERS, MEMBERS } from "../../../estimators/validation/compare-methods.ts";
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

const FOLDS = 5;
/** The square of a tenth of the range. */
export const DEFAULT_EPSILON = 0.01;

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

export function boundFinding(bounds: readonly FuserBound[]): string {
  const vacuous = bounds.filter(({ confidence }) => confidence === 0);
  const [first] = vacuous;
  if (!first) {
    const least = Math.min(...bounds.map(({ confidence }) => confidence));
    return `The distribution-free bound puts each Δ within ε of its true value with a confidence of at least ${fixed(Math.floor(1000 * least) / 10, 1)} %.`;
  }
  return (
    `The distribution-free bound on Δ is vacuous${vacuous.length < bounds.length ? ` in ${vacuous.length} of ${bounds.length} cases` : ""}: ` +
    `at this ε, 90 % confidence takes ${counted(first.groupsFor90, "connection")} a distribution, and ${first.distribution} has ${first.groups}.`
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
    bound.confidence > 0 ? `${fixed(Math.floor(1000 * bound.confidence) / 10, 1)} %` : "vacuous",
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
